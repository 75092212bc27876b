import { hash } from 'node:crypto'
import { type Client, type Workflow, workflow } from '../../index.ts'
import { type Host, perHost } from '../../server/module.ts'
import type { Connection } from '../../store/driver.ts'
import { ATTEMPTS, end, type Subject, settle } from './settle.ts'

// About a day in all.
const RETRY = { attempts: ATTEMPTS, delay: '1s', factor: 2, maxDelay: '1h' } as const

export const receiverOf = perHost(
  (host): Workflow<Subject, void> =>
    workflow({ name: 'journeys.source' }, async (ctx, subject: Subject) => {
      try {
        await ctx.step('record', (step) => settle(host, subject, step), { retry: RETRY })
      } catch (error) {
        const giveUp = (): Promise<void> =>
          end(host.database, subject, null, { status: 'failed', reason: 'internal' })
        await ctx.cleanup(() => ctx.step('give up', giveUp))
        throw error
      }
    }),
)

/** One run at a time for a reservation, so that an older answer cannot overtake a newer one. */
export async function startSettling(
  host: Host,
  client: Client,
  subjects: Subject[],
  transaction?: Connection,
): Promise<void> {
  const keyOf = ({ source, property, reservation }: Subject): string =>
    hash('sha256', JSON.stringify([source, property, reservation]))
  const distinct = new Map(subjects.map((subject) => [keyOf(subject), subject]))
  for (const [coalesce, subject] of distinct) {
    await client.start(receiverOf(host), subject, { coalesce, transaction })
  }
}
