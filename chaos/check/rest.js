import { setTimeout as sleep } from 'node:timers/promises'
import { makeRounds } from '../load/people.js'

/** A retry that is due later than this is a stated reason, and is not waited for. */
const FAR_MS = 60_000
const isFar = (time, now) => Date.parse(time) - now > FAR_MS

/** Whether an effect will stay as it is, for a reason that it states. */
export const effectRests = ({ state, pending }, now) =>
  state === 'closed' ||
  (state === 'needs_person' ? Boolean(pending.cause) : isFar(pending?.dueAt, now))

/** Makes the test of whether a run has ended, or waits for something that has truly not come. */
export function restingAmong(runs, effects, { orders }, now) {
  const runsById = new Map(runs.map((run) => [run.id, run]))
  const effectsById = new Map(effects.map((effect) => [effect.id, effect]))
  const unsignalled = orders.filter(({ input, signals }) => signals?.length < input.signals)
  const awaitsSignal = new Set(unsignalled.map(({ runId }) => runId))

  function isTrue(run, wait) {
    if (wait.kind === 'signal') return awaitsSignal.has(run.id)
    if (wait.kind === 'task') return run.workflow === 'documents.decision'
    if (wait.kind === 'timer' || wait.kind === 'retry') return isFar(wait.until, now)
    const awaited =
      wait.kind === 'child' ? runsById.get(wait.runId) : effectsById.get(wait.effectId)
    if (!awaited || awaited.endedAt || awaited.state === 'closed') return false
    return wait.kind === 'child' ? rests(awaited) : effectRests(awaited, now)
  }
  function rests(run) {
    if (run.endedAt) return true
    const { status, waitingFor } = run
    return (
      status === 'waiting' && waitingFor.length > 0 && waitingFor.every((one) => isTrue(run, one))
    )
  }
  return rests
}

/**
 * Lets people and workers finish, and gives the time at which all was at rest. It gives up once
 * `patienceMs` have passed with no progress.
 */
export async function comeToRest(scene, patienceMs) {
  const { client, load } = scene
  const lists = async (path, field, values) =>
    (await Promise.all(values.map((value) => client.list(path, { [field]: value })))).flat()
  let now
  let fewest = Infinity
  let progressAt = performance.now()
  // Several calm rounds, since the lists are not of one moment, and an event starts its run later.
  for (let calm = 0; calm < 3 && performance.now() - progressAt < patienceMs; ) {
    await sleep(700)
    const seenTo = await makeRounds(scene, { healed: true })
    const runs = await lists('runs', 'status', ['queued', 'running', 'waiting'])
    const effects = await lists('effects', 'state', ['sending', 'checking', 'needs_person'])
    now = Date.now()
    const rests = restingAmong(runs, effects, load, now)
    const busy = [
      ...runs.filter((run) => !rests(run)),
      ...effects.filter((one) => !effectRests(one, now)),
    ]
    calm = seenTo + busy.length === 0 ? calm + 1 : 0
    if (busy.length < fewest) [fewest, progressAt] = [busy.length, performance.now()]
  }
  return now
}
