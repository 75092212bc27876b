import { setTimeout as sleep } from 'node:timers/promises'
import { seeded } from '../../bench/invoices/random.js'
import { canSpare } from './aim.js'
import { FAULTS } from './kinds.js'

const MOST_TRIES = 8

/** Each kind once, and then by their shares. */
function planFaults({ seed, faults, only = Object.keys(FAULTS) }) {
  const random = seeded(`${seed}:faults`)
  const deck = only.flatMap((kind) => Array(FAULTS[kind].share).fill(kind))
  return Array.from({ length: faults }, (_, index) => only[index] ?? random.pick(deck))
}

/**
 * Spreads the faults over the submissions, overlapping as they come. One that found nothing to hit
 * is tried again. Resolves, once all are healed, with each kind's `{ planned, hit, missed }`.
 */
export async function storm(world, load, options) {
  const plan = planFaults(options)
  const tally = {}
  const mayBegin = ({ takes }) =>
    takes === 'postgres' ? !world.postgres.taken : !takes || canSpare(world[takes])

  async function inflict(kind, index) {
    tally[kind] ??= { planned: 0, hit: 0, missed: 0 }
    const given = { random: seeded(`${options.seed}:fault:${index}`), turn: tally[kind].planned++ }
    for (let tries = 0; tries < MOST_TRIES; tries++) {
      while (!mayBegin(FAULTS[kind])) await sleep(50)
      if (await FAULTS[kind].run(world, given)) return tally[kind].hit++
      tally[kind].missed++
    }
  }

  const faults = []
  for (const [index, kind] of plan.entries()) {
    while (load.runs < (options.runs * (index + 1)) / (plan.length + 1)) await sleep(50)
    faults.push(inflict(kind, index))
  }
  await Promise.all(faults)
  return tally
}
