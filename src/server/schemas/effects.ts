import { z } from 'zod'
import { CERTAINTIES } from '../../engine/effects/facts.ts'
import { ACTIONS } from '../../engine/effects/ledger.ts'
import { EFFECT_STATES } from '../../engine/effects/state.ts'
import { ErrorInfo, Id, Time, Value } from './common.ts'

export const Certainty = z.enum(CERTAINTIES).meta({ id: 'Certainty' })

export const EffectState = z.enum(EFFECT_STATES).meta({ id: 'EffectState' })

const Action = z.enum(ACTIONS).meta({ id: 'EffectAction' })

const error = z.union([ErrorInfo, z.null()])

const Attempt = z.object({
  attempt: z.int(),
  purpose: z.enum(['send', 'replay', 'repeat']),
  at: Time,
  outcome: z.enum(['confirmed', 'not_started', 'deferred', 'rejected', 'unknown']).nullable(),
  cleared: z.boolean(),
  answeredAt: Time.nullable(),
  reference: z.string().nullable(),
  error,
})

const Pending = z.object({
  check: z.enum(['answer', 'send', 'replay', 'repeat', 'lookup', 'resume', 'person']),
  dueAt: Time.nullable(),
  cause: z
    .enum(['no_way_to_check', 'key_expired', 'not_awaited', 'checks_inconclusive'])
    .nullable(),
  message: z.string(),
})

export const Effect = z
  .object({
    id: Id,
    tenant: z.string(),
    runId: Id,
    step: z.string(),
    name: z.string(),
    key: z.string(),
    certainty: Certainty,
    state: EffectState,
    reference: z.string().nullable(),
    input: Value,
    result: Value,
    error,
    attempts: z.array(Attempt),
    checks: z.array(
      z.object({
        source: z.enum(['lookup', 'callback']),
        by: z.string().optional().meta({ description: 'The key that reported a callback' }),
        at: Time,
        found: z.int().nullable(),
        error,
      }),
    ),
    decisions: z.array(
      z.object({ action: Action, by: z.string(), note: z.string().nullable(), at: Time }),
    ),
    pending: Pending.nullable(),
    actions: z.array(Action).meta({ description: 'The actions that are allowed now' }),
    recovery: z.enum(['lookup', 'replay']).nullable().meta({
      description:
        'What `recover` would do. A replay may perform the operation for the first time.',
    }),
    duplicates: z.int(),
    possibleDuplicates: z.int(),
    replaces: Id.nullable(),
    replacedBy: Id.nullable(),
    revision: z.int(),
    createdAt: Time,
    doubtedAt: Time.nullable(),
    settledAt: Time.nullable(),
  })
  .meta({ id: 'Effect' })

export const EffectStats = z
  .object({
    name: z.string(),
    runsClosed: z.int(),
    confirmed: z.int(),
    unresolved: z.int(),
    oldestUnresolvedMs: z.number().nullable(),
    duplicates: z.int(),
    possibleDuplicates: z.int(),
    timeToResolveMs: z.object({ median: z.number(), p95: z.number() }).nullable(),
  })
  .meta({ id: 'EffectStats' })
