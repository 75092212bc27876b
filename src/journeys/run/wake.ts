import { CertezaError, RunEnded, type Workflow, workflow } from '../../index.ts'
import type { Host } from '../../server/module.ts'
import type { Recorder } from '../store/transaction.ts'

type Client = Recorder['client']

export const ENROLLMENT = 'journeys.enrollment'
export const RELEASE = 'journeys.release'
/** It carries nothing: a run that gets it reads its enrollment again. */
export const CHANGED = 'changed'
export const STUBBORN = { retry: { attempts: 20 } }

const MOST_AT_ONCE = 1000

export async function startEnrollment(client: Client, enrollment: string): Promise<string> {
  return (await client.start(ENROLLMENT, enrollment)).id
}

export async function wake(client: Client, runIds: string[]): Promise<void> {
  const unlessGone = (error: unknown): void => {
    const isMissing = error instanceof CertezaError && error.code === 'not_found'
    if (!isMissing && !(error instanceof RunEnded)) throw error
  }
  await Promise.all(runIds.map((runId) => client.signal(runId, CHANGED).catch(unlessGone)))
}

/** Wakes the enrollments that a journey's pause has held, of which there can be any number. */
export function releaseWorkflow(host: Host): Workflow<string, void> {
  return workflow({ name: RELEASE }, async (ctx, journey: string) => {
    async function wakeAfter(cursor: string): Promise<string | undefined> {
      const held = await host.database.read<{ id: string; runId: string }>(
        `SELECT id, run_id AS "runId" FROM certeza.enrollments
         WHERE journey = $1 AND tenant = $2 AND id > $3 AND held ORDER BY id LIMIT ${MOST_AT_ONCE}`,
        [journey, ctx.tenant, cursor],
      )
      await wake(
        host.engine.tenant(ctx.tenant),
        held.map(({ runId }) => runId),
      )
      return held[MOST_AT_ONCE - 1]?.id
    }
    let cursor: string | undefined = '00000000-0000-0000-0000-000000000000'
    while (cursor) {
      const after: string = cursor
      cursor = await ctx.step('wake', () => wakeAfter(after), STUBBORN)
    }
  })
}
