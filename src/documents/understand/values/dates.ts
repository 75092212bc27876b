import { lower } from '../fold.ts'
import { remember } from '../remember.ts'
import { mender, outline } from '../slips.ts'
import { isoDate } from './calendars.ts'
import { type Found, INVALID, type Meaning, oneOf, type Setting } from './found.ts'
import { habitsOf, monthsOf, nameKey, weekdayBefore } from './spellings.ts'

const NUMBERS = /(?<!\d[./-]?)(\d{1,4}) ?([./-]) ?(\d\d?) ?([./-]) ?(\d{1,4})(?!\d|[./]\d)/g
const EASTERN =
  /(?<!\d)(?<year>\d{4}) ?(?:年|\u1102\u1167\u11ab) ?(?<month>\d\d?) ?(?:月|\u110b\u116f\u11af) ?(?<day>\d\d?)(?!\d) ?(?:日|\u110b\u1175\u11af)?/gu
const DAY = '(?<!\\d)(?<day>\\d\\d?)(?!\\d)(?: ?(?:st|nd|rd|th|er|ro|\\.?o|°)(?!\\p{L}))?'
const MONTH = '(?<![\\p{L}\\p{M}])(?<month>\\p{L}[\\p{L}\\p{M}]{1,19})(?![\\p{L}\\p{M}])'
const YEAR = '(?<!\\d)(?<year>\\d{4}|\\d\\d(?![:]|[.,/-]\\d))(?!\\d)'
const GAP = "[ .,/'-]{0,3}"
const OF = `${GAP}(?:(?:del ano|dias del mes de|day of|del|de|of|d') ?)?`
const NAMED = [
  DAY + OF + MONTH + OF + YEAR,
  MONTH + GAP + DAY + OF + YEAR,
  `(?<!\\d)(?<year>\\d{4})${GAP}${MONTH}${GAP}${DAY}`,
].map((source) => new RegExp(source, 'gu'))

function inCalendars(
  calendars: string[],
  year: string,
  month: number,
  day: number,
): string | undefined {
  const dates = calendars.map((calendar) => isoDate(calendar, year, month, day))
  return dates.find(Boolean)
}

function ofNumbers(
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

const usualMonth = remember((_: 'usual') => {
  const byOutline = new Map([...monthsOf('usual')].map(([name, months]) => [outline(name), months]))
  const mend = mender(monthsOf('usual').keys())
  return (name: string): number[] | undefined => byOutline.get(mend(outline(name)))
})

function ofName(
  { year = '', month = '', day }: Record<string, string>,
  { locale, scanned }: Setting,
): Meaning | undefined {
  const habits = locale === undefined ? undefined : habitsOf(locale)
  const known = habits?.months.get(month) ?? monthsOf('usual').get(month)
  const months =
    known ??
    (scanned ? usualMonth('usual')(month) : undefined) ??
    (year.length === 4 && month.length > 2 ? monthsOf('all').get(month) : undefined)
  const calendars =
    year.length === 4 && habits?.calendars[0] === 'buddhist' ? habits.calendars : ['gregory']
  return (
    months &&
    oneOf(
      months.map((one) => inCalendars(calendars, year, one, Number(day))),
      known ? 1 : 0.88,
    )
  )
}

function* everyDate(
  text: string,
  setting: Setting,
): Generator<[RegExpExecArray, Meaning | undefined]> {
  const { locale } = setting
  for (const { pattern, calendar, months } of locale === undefined
    ? []
    : habitsOf(locale).spellings) {
    for (const match of text.matchAll(pattern)) {
      const { year = '', month = '', day } = match.groups ?? {}
      const named = months.get(nameKey(month)) ?? [Number(month)]
      const cut =
        /^(?::|[.,/-]\d)/.test(text.slice(match.index + match[0].length)) && year.length === 2
      if (!cut) yield [match, oneOf(named.map((one) => isoDate(calendar, year, one, Number(day))))]
    }
  }
  for (const match of text.matchAll(NUMBERS)) yield [match, ofNumbers(match.slice(1), setting)]
  for (const match of text.matchAll(EASTERN)) {
    const { year = '', month, day } = match.groups ?? {}
    yield [match, oneOf([isoDate('gregory', year, Number(month), Number(day))])]
  }
  for (const pattern of NAMED) {
    for (const match of text.matchAll(pattern)) yield [match, ofName(match.groups ?? {}, setting)]
  }
}

/** A time or a zone after a date is left alone, so the day is the one that is written. */
export function findDates(written: string, setting: Setting): Found[] {
  if (!/\d\D.*\d/.test(written.slice(0, 2000))) return []
  const text = lower(written)
  const all: Found[] = []
  for (const [match, meaning] of everyDate(text, setting)) {
    if (meaning) all.push({ ...meaning, start: match.index, end: match.index + match[0].length })
  }
  const invalid = (found: Found): number => Number(found.doubt === 'invalid')
  const found: Found[] = []
  for (const one of all.sort((a, b) => a.start - b.start)) {
    const last = found.at(-1)
    if (!last || last.end <= one.start) found.push(one)
    else if ((invalid(last) - invalid(one) || one.end - one.start - (last.end - last.start)) > 0)
      found.splice(-1, 1, one)
  }
  return found.map((one) => {
    const weekday = weekdayBefore(setting.locale).exec(
      text.slice(Math.max(one.start - 30, 0), one.start),
    )
    return { ...one, formed: true, start: one.start - (weekday?.[0].length ?? 0) }
  })
}
