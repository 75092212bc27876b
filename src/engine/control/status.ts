export const LIVE_STATUSES = ['queued', 'running', 'waiting', 'paused'] as const
export const STATUSES = [...LIVE_STATUSES, 'completed', 'failed', 'cancelled'] as const
export type RunStatus = (typeof STATUSES)[number]

/** SQL: the status of the run whose queue row is `q`. */
export const LIVE_STATUS = 'certeza.live_status(q.state, q.paused, q.activity)'
