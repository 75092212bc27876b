import { z } from 'zod'
import { STATUSES } from '../../engine/control/status.ts'
import { ErrorInfo, Id, Time, Value } from './common.ts'
import { Certainty, EffectState } from './effects.ts'

export const RunStatus = z.enum(STATUSES).meta({ id: 'RunStatus' })

const step = z.string()

const WaitingFor = z
  .discriminatedUnion('kind', [
    z.object({ kind: z.literal('timer'), step: step.nullable(), until: Time }),
    z.object({ kind: z.literal('retry'), step, until: Time, attempt: z.int() }),
    z.object({
      kind: z.literal('signal'),
      step,
      names: z.array(z.string()),
      until: Time.nullable(),
    }),
    z.object({ kind: z.literal('task'), step, taskId: Id, until: Time.nullable() }),
    z.object({ kind: z.literal('child'), step, runId: Id }),
    z.object({ kind: z.literal('effect'), step, effectId: Id, state: EffectState }),
    z.object({ kind: z.literal('capacity'), step, capacity: z.string(), position: z.int() }),
    z.object({ kind: z.literal('worker'), step: z.null(), available: z.boolean() }),
    z.object({ kind: z.literal('run'), step: z.null(), runId: Id }),
  ])
  .meta({ id: 'WaitingFor' })

export const Run = z
  .object({
    id: Id,
    tenant: z.string(),
    workflow: z.string(),
    version: z.int(),
    status: RunStatus,
    waitingFor: z.array(WaitingFor),
    running: z.array(
      z.object({
        step,
        attempt: z.int(),
        startedAt: Time,
        heartbeatAt: Time.nullable(),
        progress: z.string().nullable(),
      }),
    ),
    certainty: z.enum([...Certainty.options, 'partial']).nullable(),
    effects: z.object({ confirmed: z.int(), unknown: z.int(), notStarted: z.int() }),
    paused: z
      .object({
        cause: z.enum(['Requested', 'ReplayMismatch', 'IntentMismatch', 'CrashLoop', 'Stalled']),
        message: z.string(),
        by: z.string().optional(),
        note: z.string().optional(),
      })
      .nullable(),
    cancelling: z.boolean(),
    key: z.string().nullable(),
    priority: z.int(),
    parent: z.object({ id: Id, step }).nullable(),
    rerunOf: Id.nullable(),
    rerunBy: Id.nullable(),
    input: Value,
    output: Value,
    error: z.union([ErrorInfo, z.null()]),
    createdAt: Time,
    endedAt: Time.nullable(),
  })
  .meta({ id: 'Run' })

export const HistoryEvent = z
  .object({
    at: Time,
    kind: z.enum(['run', 'step', 'effect', 'sleep', 'signal', 'task', 'child', 'start']),
    step: step.nullable(),
    event: z.string().meta({
      description:
        'Of a step: began, retrying, deferred, completed, failed or cancelled. Of a signal, also ' +
        'received. Of the run: started, rerun, paused, resumed, interrupted, cancelling and its ending.',
    }),
    value: Value.optional(),
    error: ErrorInfo.optional(),
    attempt: z.int().optional(),
    durationMs: z.number().optional(),
    until: Time.optional(),
    id: Id.optional().meta({
      description: 'The effect, task, child or earlier run that it is about',
    }),
    reused: z.boolean().optional(),
    by: z.string().optional(),
    note: z.string().optional(),
  })
  .meta({ id: 'HistoryEvent' })
