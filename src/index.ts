export type { Duration } from './core/duration.ts'
export {
  Cancelled,
  CertezaError,
  EffectInDoubt,
  type ErrorCode,
  PermanentError,
  RunEnded,
  StepError,
} from './core/errors.ts'
export { NoCapacity, NotStarted, Rejected } from './core/refusals.ts'
export type { RetryOptions } from './core/retry.ts'
export type { CapacityState, PlaceInLine } from './engine/capacity/api.ts'
export { type Capacity, capacity } from './engine/capacity/definition.ts'
export {
  type Context,
  type StepContext,
  type StepOptions,
  workflow,
} from './engine/context/types.ts'
export type { HistoryEvent } from './engine/control/history.ts'
export type { RunInfo } from './engine/control/run-info.ts'
export type { RunStatus } from './engine/control/status.ts'
export type { WaitingFor } from './engine/control/waiting-for.ts'
export type { EngineOptions } from './engine/core.ts'
export { createEngine } from './engine/create.ts'
export {
  type Effect,
  type EffectContext,
  type EffectOptions,
  effect,
} from './engine/effects/definition.ts'
export type { EffectStats } from './engine/effects/stats.ts'
export type { EffectInfo } from './engine/effects/view.ts'
export type { Engine } from './engine/engine.ts'
export type { StartOptions } from './engine/intake.ts'
export type { Workflow } from './engine/runs/workflow.ts'
export type { Schedule } from './engine/schedules/api.ts'
export type { Client } from './engine/surface.ts'
export type { Task } from './engine/tasks/api.ts'
export type { Worker } from './engine/worker/worker.ts'
export type { Blobs } from './store/blobs/blobs.ts'
export type { Definition } from './store/definitions.ts'
export type { Connection } from './store/driver.ts'
export type { Page } from './store/page.ts'
