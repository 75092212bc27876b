import type { NextTick } from './ticks.ts'

const DAY_MS = 86_400_000

type OffsetAt = (ms: number) => number

/**
 * Places a pattern's local times, which `onTheWall` gives written as UTC, in a zone. Left to Croner,
 * some patterns lose the times that the clocks skip, and fire twice for those that they repeat.
 */
export function inZone(onTheWall: NextTick, timeZone: string): NextTick {
  const offsetAt = offsetsOf(timeZone)
  return (after) => {
    const from = after.getTime()
    for (let time = onTheWall(new Date(from + offsetAt(from))); time; time = onTheWall(time)) {
      const tick = firstReached(time.getTime(), offsetAt)
      if (tick > from) return new Date(tick)
    }
    return null
  }
}

function offsetsOf(timeZone: string): OffsetAt {
  const format = new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' })
  return (ms) => {
    const [, sign, hours = 0, minutes = 0] = /GMT(\D)(\d+):(\d+)/.exec(format.format(ms)) ?? []
    return (sign === '+' ? 60_000 : -60_000) * (Number(hours) * 60 + Number(minutes))
  }
}

/** When the zone's clocks first show a local time, or jump over it. */
function firstReached(time: number, offsetAt: OffsetAt): number {
  const [old, fresh] = [offsetAt(time - DAY_MS), offsetAt(time + DAY_MS)]
  const shown = [old, fresh].find((offset) => offsetAt(time - offset) === offset)
  if (shown !== undefined) return time - shown
  let [before, since] = [time - fresh, time - old]
  while (since - before > 1) {
    const middle = Math.floor((before + since) / 2)
    if (offsetAt(middle) === old) before = middle
    else since = middle
  }
  return since
}
