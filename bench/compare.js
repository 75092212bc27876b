import { median, spread, table, tenths, whole } from './figures.js'
import { measure, ROUNDS } from './measure.js'
import { verdict } from './verdict.js'

/**
 * Measures each contender with the tuning that suits it best, in rounds that alternate. A
 * contender is `{ label, tunings, ...settings }`; it comes back with `tuning`, `rounds` and `figure`.
 */
export async function compare(contenders, shared = {}) {
  const entered = []
  for (const { label, tunings = [{}], ...own } of contenders) {
    const settings = { ...shared, ...own }
    const tuning = tunings.length > 1 ? await bestOf(label, settings, tunings) : tunings[0]
    entered.push({ label, settings, tuning, rounds: [] })
  }
  for (let round = 0; round < ROUNDS; round++) {
    for (const { settings, tuning, rounds } of entered) {
      rounds.push(await measure('engine', { ...settings, ...tuning }))
    }
  }
  return entered.map((each) => ({ ...each, figure: median(each.rounds) }))
}

/** Each one's figure, and its ratio to `base`'s. */
export function print(results, base, show = whole) {
  table(
    results.map(({ label, tuning, rounds, figure }) => [
      label,
      spread(rounds, show),
      (figure / base.figure).toFixed(2),
      describe(tuning),
    ]),
  )
}

export function atLeast(target, one, other) {
  const ratio = one.figure / other.figure
  verdict(
    `${one.label}: ${tenths(ratio)} times ${other.label}`,
    ratio >= target,
    `at least ${target}`,
  )
}

const describe = (tuning) =>
  Object.entries(tuning)
    .map(([name, value]) => `${name} ${whole(value)}`)
    .join(', ')

async function bestOf(label, settings, tunings) {
  const rates = []
  for (const tuning of tunings) rates.push(await measure('engine', { ...settings, ...tuning }))
  const trials = tunings.map((tuning, at) => `${whole(rates[at])} with ${describe(tuning)}`)
  console.log(`  Trials of ${label}: ${trials.join('; ')}`)
  return tunings[rates.indexOf(Math.max(...rates))]
}

export const callers = (...counts) => counts.map((count) => ({ callers: count }))
