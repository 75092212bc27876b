import { locale } from './language.ts'

/** An ISO string as the API gives it, a date, or milliseconds. */
export type Moment = string | number | Date

const SECOND = { unit: 'second', ms: 1000 } as const
const UNITS = [
  { unit: 'day', ms: 86_400_000 },
  { unit: 'hour', ms: 3_600_000 },
  { unit: 'minute', ms: 60_000 },
  SECOND,
] as const

export const formatNumber = (value: number, options?: Intl.NumberFormatOptions): string =>
  value.toLocaleString(locale(), options)

export const formatDate = (at: Moment, options?: Intl.DateTimeFormatOptions): string =>
  new Date(at).toLocaleString(locale(), options ?? { dateStyle: 'medium', timeStyle: 'short' })

/** A date of the calendar, which the reader's time zone must not move. */
export const formatDay = (date: string, dateStyle: 'medium' | 'long' = 'medium'): string =>
  formatDate(date, { dateStyle, timeZone: 'UTC' })

export const formatList = (items: string[]): string => new Intl.ListFormat(locale()).format(items)

/** At most two units: "250 ms", "1.5 sec", "2 hr 5 min". */
export function formatDuration(ms: number): string {
  const of = (value: number, unit: string, maximumFractionDigits = 0): string =>
    formatNumber(value, { style: 'unit', unit, maximumFractionDigits })
  if (ms < 1000) return of(ms, 'millisecond')
  if (ms < 10_000) return of(ms / 1000, 'second', 1)
  const whole = Math.round(ms / 1000) * 1000
  const [large = SECOND, small] = UNITS.filter((unit) => unit.ms <= whole)
  const head = of(Math.floor(whole / large.ms), large.unit)
  const rest = small ? Math.floor((whole % large.ms) / small.ms) : 0
  return small && rest > 0 ? `${head} ${of(rest, small.unit)}` : head
}

/** "5 min ago", "in 2 days", "now". */
export function formatRelative(at: Moment, now = Date.now()): string {
  const ahead = new Date(at).getTime() - now
  // So that rounding never gives "24 hr" or "60 min".
  const { unit, ms } = UNITS.find((each) => each.ms * 0.975 <= Math.abs(ahead)) ?? SECOND
  const amount = Math.round(ahead / ms)
  // "Yesterday" would be wrong for 30 hours ago, early in the morning.
  const numeric = amount === 0 ? 'auto' : 'always'
  const style = unit === 'day' ? 'long' : 'short'
  return new Intl.RelativeTimeFormat(locale(), { numeric, style }).format(amount, unit)
}

/** `guestName` and `guest_name` read as "Guest name". Anything else is left as it was written. */
export function formatName(name: string): string {
  if (!/^[a-z]+([A-Z_][a-z]+)*$/.test(name)) return name
  const words = name.replace(/_|(?=[A-Z])/g, ' ').toLowerCase()
  return (words.charAt(0).toUpperCase() + words.slice(1)).replace(/\b(id|url|sku)\b/gi, (short) =>
    short.toUpperCase(),
  )
}
