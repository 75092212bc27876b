import { CAPACITY, TIMEOUT_MS } from '../terms.js'

const { slots, rate } = CAPACITY
/** The rate counts admissions. Up to `slots` of an earlier window's may still be on their way. */
export const MOST_PER_WINDOW = rate.count + slots

/** The most requests that the limited carrier had open at once, and that came in one window. */
export function peaks({ carriers }) {
  // One that is heard after its attempt is over no longer has a slot: its sender froze, or we lagged.
  const isHeardLive = ({ at, madeAt, endedAt = Infinity }) =>
    at <= Math.min(endedAt, madeAt + TIMEOUT_MS)
  const requests = carriers.requests.filter((one) => one.carrier === 'limited' && isHeardLive(one))
  const peak = { open: 0, perWindow: 0 }
  let openUntil = []
  let oldest = 0
  for (const [index, { at, madeAt, endedAt = Infinity }] of requests.entries()) {
    // A sender that is frozen cannot hang up, and its slot is not kept for it.
    openUntil = [...openUntil, Math.min(endedAt, madeAt + TIMEOUT_MS)].filter((end) => end > at)
    while (requests[oldest].at <= at - rate.per) oldest++
    peak.open = Math.max(peak.open, openUntil.length)
    peak.perWindow = Math.max(peak.perWindow, index - oldest + 1)
  }
  return peak
}

export function* checkCapacity(evidence) {
  const { open, perWindow } = peaks(evidence)
  if (open > slots) yield ['capacity', `${open} requests were open at once, with ${slots} slots`]
  if (perWindow > MOST_PER_WINDOW)
    yield ['capacity', `${perWindow} requests came within ${rate.per} ms`]
  if (open < slots && perWindow < rate.count) yield ['empty', 'The capacity was never full']
}
