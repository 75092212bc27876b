export const LIVE_STATUSES = ['queued', 'running', 'waiting', 'paused'] as const
export const STATUSES = [...LIVE_STATUSES, 'completed', 'failed', 'cancelled'] as const
export type RunStatus = (typeof STATUSES)[number]

/** SQL: the status of the run whose queue row is `q`. */
export const LIVE_STATUS = `CASE WHEN q.paused IS NOT NULL THEN 'paused'
  WHEN q.state = 'waiting' OR q.state = 'running' AND q.activity->>'idle' = 'true' THEN 'waiting'
  WHEN q.state = 'running' THEN 'running' ELSE 'queued' END`
