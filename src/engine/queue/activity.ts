/** What a run waits for, as its owner reports it. Times are the database's, in milliseconds. */
export type Awaited =
  | { kind: 'timer'; step: string; until: number }
  | { kind: 'retry'; step: string; until: number; attempt: number }
  | { kind: 'signal'; step: string; names: string[]; until?: number }
  | { kind: 'task'; step: string; taskId: string; until?: number }
  | { kind: 'child'; step: string; runId: string }
  | { kind: 'effect'; step: string }
  | { kind: 'capacity'; step: string; capacity: string }

export interface StepInFlight {
  step: string
  attempt: number
  startedAt: number
  heartbeatAt?: number
  progress?: string
}

/** Kept on the queue row for people to read. Nothing is decided from it. */
export interface Activity {
  waits: Awaited[]
  steps: StepInFlight[]
  /** Its owner keeps it in memory, but it is only waiting. */
  idle?: boolean
}

/** Bounds the queue row of a run that waits for thousands of things. */
export const MOST_REPORTED = 1000
