import { CertezaError, show, toError } from '../../core/errors.ts'
import { invalidOption } from '../../core/options.ts'
import { inZone } from './local-times.ts'

export const MISSED = ['latest', 'skip', 'all'] as const
export const OVERLAP = ['skip', 'coalesce', 'allow'] as const

/** The first tick after a time, if there is one. */
export type NextTick = (after: Date) => Date | null

export interface DueTicks {
  fire: Date[]
  nextAt: Date | null
}

/** A tick that is fired later than this was missed. */
const GRACE_MS = 60_000
const MOST_AT_ONCE = 100

export async function ticksOf(cron: string, timeZone: string): Promise<NextTick> {
  try {
    new Intl.DateTimeFormat('en', { timeZone })
  } catch {
    throw invalidOption('timeZone', timeZone, "an IANA time zone, such as 'Europe/Madrid'")
  }
  const { Cron, CronPattern } = await import('croner')
  try {
    // Cron alone would take a date as a one-off job.
    const everyHour = new CronPattern(cron).hour.every(Boolean)
    const ticks = new Cron(cron, { timezone: everyHour ? timeZone : 'UTC' })
    const next: NextTick = (after) => ticks.nextRun(after)
    return everyHour ? next : inZone(next, timeZone)
  } catch (error) {
    throw new CertezaError(
      'invalid_option',
      `cron is ${show(cron)}: ${toError(error).message} Give five fields, such as '30 2 * * *'.`,
    )
  }
}

/** Which ticks to fire, given that the one at `dueAt` has come, and when the next is. */
export function ticksToFire(
  next: NextTick,
  missed: (typeof MISSED)[number],
  dueAt: Date,
  now: Date,
): DueTicks {
  if (missed === 'all') {
    const fire: Date[] = []
    let tick: Date | null = dueAt
    for (; tick && tick <= now && fire.length < MOST_AT_ONCE; tick = next(tick)) fire.push(tick)
    return { fire, nextAt: tick }
  }
  const latest = latestTick(next, dueAt, now)
  const fires = missed === 'latest' || now.getTime() - latest.getTime() <= GRACE_MS
  return { fire: fires ? [latest] : [], nextAt: next(now) }
}

// By halving the gap: after a long stop there may be millions of ticks in it.
function latestTick(next: NextTick, dueAt: Date, now: Date): Date {
  let latest = dueAt
  for (let none = now.getTime(); none - latest.getTime() >= 1000; ) {
    const middle = Math.floor((latest.getTime() + none) / 2)
    const tick = next(new Date(middle))
    if (tick && tick <= now) latest = tick
    else none = middle
  }
  return latest
}
