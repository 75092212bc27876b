import { revisionOf } from '../queue/own.ts'
import type { Parking } from '../queue/park.ts'
import type { Stage } from './operation.ts'

// From this many calls on, a replay costs more than a second's stay in memory.
const COSTLY_CALLS = 50

/** How much longer a run that has been idle for `idleMs` is worth keeping in memory. */
export function stayMs({ host, waits, replay }: Stage, idleMs: number): number {
  const dueInMs = waits.nextDueAt - host.clock.now()
  if (dueInMs < host.lingerMs) return Math.max(dueInMs, 1)
  return waits.children > 0 || replay.calls >= COSTLY_CALLS ? host.lingerMs - idleMs : 0
}

/** Puts the run away until it has news or its time comes. False if news came first. */
export async function park(
  stage: Stage,
  parking: Pick<Parking, 'seen' | 'activity'>,
): Promise<boolean> {
  const { host, waits, outbox, job } = stage
  const { nextDueAt, children } = waits
  const wakeAt = nextDueAt === Infinity ? undefined : nextDueAt
  const receipt = await outbox.write(host.writers.park, { ...parking, wakeAt, children })
  host.expect(nextDueAt - host.clock.now())
  return revisionOf(receipt, job.id) === parking.seen
}

/** Gives the run to whichever worker claims it next. */
export async function handBack({ host, outbox }: Stage): Promise<void> {
  await outbox.write(host.writers.park, {})
  host.database.hint('wake')
}
