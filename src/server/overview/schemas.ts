import { z } from 'zod'
import { Id, Time } from '../schemas/common.ts'
import { EffectStats } from '../schemas/effects.ts'

export const Period = z.enum(['1h', '24h', '7d'])

const count = (description: string): z.ZodInt => z.int().meta({ description })
const age = (description: string): z.ZodNullable<z.ZodInt> =>
  z.int().nullable().meta({ description })

const Flow = z.object({ started: z.int(), completed: z.int(), failed: z.int(), cancelled: z.int() })

export const Overview = z
  .object({
    period: Period,
    at: Time,
    attention: z.object({
      effectsNeedingPerson: z.int(),
      effectsChecking: z.int(),
      oldestDoubtMs: age('The age of the oldest of both'),
      openTasks: z.int(),
      pausedRuns: z.int(),
      runsWithoutWorker: count('Runs not ended whose workflow version no live worker has'),
    }),
    runs: z.object({
      backlog: count('Queued runs that wait only for a worker'),
      backlogAgeMs: age('How long the oldest of those has been ready'),
      scheduled: count('Queued runs whose time, or turn after a coalesced run, has not come'),
      running: z.int(),
      waiting: z.int(),
    }),
    totals: Flow.meta({ description: 'The sum of the series' }),
    bucketMs: z.int(),
    series: z
      .array(
        Flow.extend({
          at: Time.meta({ description: 'When the bucket begins' }),
          backlog: count('At its end; for the last one, now'),
        }),
      )
      .meta({ description: 'Oldest first, with no gaps. The last bucket is still filling' }),
    effects: z.array(EffectStats).meta({ description: 'Since the first bucket began' }),
  })
  .meta({ id: 'Overview', description: 'Every count is exact' })

export const Worker = z
  .object({
    id: Id,
    host: z.string().nullable().meta({
      description: "Its host name and process id. Null except for the installation's admin",
    }),
    concurrency: z.int(),
    startedAt: Time,
    workflows: z.array(z.object({ name: z.string(), version: z.int() })),
    effects: z.array(z.string()),
  })
  .meta({ id: 'Worker' })
