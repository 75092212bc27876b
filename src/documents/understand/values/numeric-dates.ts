import { isoDate } from './calendars.ts'
import { INVALID, type Meaning, oneOf, type Setting } from './found.ts'
import { habitsOf } from './spellings.ts'

/** In the first of the calendars that has such a day. */
export function inCalendars(
  calendars: string[],
  year: string,
  month: number,
  day: number,
): string | undefined {
  const dates = calendars.map((calendar) => isoDate(calendar, year, month, day))
  return dates.find(Boolean)
}

/** A date of three numbers, given with the two signs between them. Undefined if it is no date at all. */
export function ofNumbers(
  [first = '', sign, second = '', otherSign, third = '']: string[],
  { locale, typed }: Setting,
): Meaning | undefined {
  const habits = locale === undefined ? undefined : habitsOf(locale)
  const read = (order: string): string | undefined => {
    const part = (name: string): string => [first, second, third][order.indexOf(name)] ?? ''
    if (part('d').length > 2 || part('m').length > 2 || part('y').length % 2 === 1) return undefined
    return inCalendars(
      habits?.calendars ?? ['gregory'],
      part('y'),
      Number(part('m')),
      Number(part('d')),
    )
  }
  const years = [first, third].filter((part) => part.length === 4).length
  if (years === 2 || [first, third].some((part) => part.length === 3)) return undefined
  if (years === 0 && first.length + third.length < 3) return undefined
  if (first.length === 4 && sign === '-' && second.length + third.length === 4) {
    const reversed = !typed && habits?.orders.some(({ order }) => order === 'ydm')
    return oneOf([read('ymd'), reversed ? read('ydm') : undefined])
  }
  const fitting = (habits?.orders ?? []).filter(
    ({ order }) => years === 0 || order.startsWith('y') === (first.length === 4),
  )
  // A locale may have two orders, told apart by their signs or by the length of the year.
  const likeness = (habit: { sign: string; short: boolean }): number =>
    (habit.sign === sign ? 2 : 0) + (habit.short === (years === 0) ? 1 : 0)
  const most = Math.max(...fitting.map(likeness))
  const own = oneOf(
    fitting.filter((habit) => likeness(habit) === most).map(({ order }) => read(order)),
  )
  if (own !== INVALID) return own
  if (sign !== otherSign && years === 0) return undefined
  if (first.length === 4) return oneOf([read('ymd')])
  // Against the locale's order, it is another country's date or a slip.
  return oneOf([read('dmy'), read('mdy')], fitting.length > 0 || years === 0 ? 0.86 : 1)
}
