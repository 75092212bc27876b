import { setTimeout as sleep } from 'node:timers/promises'
import { gather } from './check/evidence.js'
import { comeToRest } from './check/rest.js'
import { storm } from './faults/storm.js'
import { openClient, Refused } from './load/client.js'
import { Load } from './load/load.js'
import { makeRounds } from './load/people.js'
import { openWorld } from './world/world.js'

const MS_PER_FAULT = 1000
const MOST_PER_SECOND = 200
const ROUNDS_MS = 3000
const PATIENCE_MS = 90_000

/** How long the storm lasts, on a machine that keeps up. */
export const plannedMs = ({ runs, faults }) =>
  Math.max(faults * MS_PER_FAULT, (runs / MOST_PER_SECOND) * 1000)

/** Load and faults together, then calm. Gives the evidence for the checks. */
export async function trial(options, defer, tell) {
  const world = await openWorld(options, defer)
  const client = openClient(world.apis)
  const load = new Load(client, world.carriers, options.seed)
  const scene = { world, client, load }
  await load.setUp()

  const refusals = []
  function onRefusal(error) {
    if (!(error instanceof Refused)) throw error
    refusals.push(error)
  }
  let faults
  // The load goes on until the last fault is over, so that each has something to hit.
  const goesOn = () => !faults || load.runs < options.runs
  async function attend() {
    while (goesOn()) {
      await sleep(ROUNDS_MS)
      await makeRounds(scene, { healed: false }).catch(onRefusal)
    }
  }
  tell('The storm begins')
  const progress = setInterval(() => tell(`${load.runs} runs asked for`), 30_000)
  await Promise.all([
    load.feed((options.runs / plannedMs(options)) * 1000, goesOn, onRefusal),
    attend(),
    storm(world, load, options).then((tally) => {
      faults = tally
    }),
  ])
  clearInterval(progress)

  tell('All is healed, and the work is left to finish')
  const restedAt = await comeToRest(scene, PATIENCE_MS)
  tell('Reading the records')
  return { ...(await gather(scene)), restedAt, faults, refusals, calls: client.counts }
}
