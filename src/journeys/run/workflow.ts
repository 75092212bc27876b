import { Cancelled, type Context, type Workflow, workflow } from '../../index.ts'
import type { MessageEffects } from '../send/effects.ts'
import { reportOf } from './report.ts'
import type { Run, Runner, Sent } from './runner.ts'
import { CHANGED, ENROLLMENT, STUBBORN } from './wake.ts'

// Hotel systems write an open end as the year 9999, which is more than one wait can take.
const LONGEST_WAIT_MS = 3650 * 86_400_000

/**
 * One enrollment. Each `advance` reads how things stand and says what to do next, so the run holds
 * nothing of the guest or the journey, and a new run can take over from one that has ended.
 */
export function enrollmentWorkflow(
  runner: Runner,
  effects: MessageEffects,
): Workflow<string, string> {
  async function follow(ctx: Context, run: Run): Promise<string> {
    const { enrollment } = run
    const tries = new Map<string, number>()
    let sent: Sent | undefined
    for (;;) {
      const last = sent
      sent = undefined
      const next = await ctx.step('advance', () => runner.advance(run, last), STUBBORN)
      if (next.do === 'end') return next.status
      if (next.do === 'wait') {
        const leftMs = next.until === null ? undefined : Math.max(1, next.until - +ctx.now())
        await ctx.waitForSignal(CHANGED, { timeout: leftMs && Math.min(leftMs, LONGEST_WAIT_MS) })
        continue
      }
      const { step, kind } = next
      const count = (tries.get(step) ?? 0) + 1
      tries.set(step, count)
      // The intent is the enrollment's, so that no run which follows this one can send it again.
      const { certainty, error } = await ctx.effect(
        count === 1 ? `send:${step}` : `send:${step}:${count}`,
        effects[kind],
        { enrollment, step },
        { optional: true, intent: `${enrollment}/${step}` },
      )
      sent = { ...reportOf(certainty, error), step }
    }
  }

  return workflow({ name: ENROLLMENT }, async (ctx, enrollment: string) => {
    const run = { tenant: ctx.tenant, runId: ctx.runId, enrollment }
    try {
      return await follow(ctx, run)
    } catch (error) {
      const status = error instanceof Cancelled ? 'stopped' : 'failed'
      await ctx.cleanup(() => ctx.step('abandon', () => runner.abandon(run, status), STUBBORN))
      throw error
    }
  })
}
