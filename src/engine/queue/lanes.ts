// A lane names the code that a job needs, so that a worker never looks at jobs it cannot run.

export const runLane = (workflow: string, version: number): string => `run:${workflow}@${version}`
export const effectLane = (name: string): string => `effect:${name}`
export const workflowOf = (lane: string): string => lane.slice('run:'.length, lane.lastIndexOf('@'))

/** SQL: whether the queue row `q` is a run. */
export const IS_RUN = `starts_with(q.lane, 'run:')`

/** SQL: whether a live worker has the code for the queue row `q`. */
export const HAS_WORKER = `EXISTS (
  SELECT FROM certeza.workers w WHERE w.expires_at > certeza.now() AND q.lane = ANY (w.lanes))`
