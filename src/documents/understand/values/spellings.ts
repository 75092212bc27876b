import { anyOf, escaped, foldText } from '../fold.ts'
import { remember } from '../remember.ts'
import { isCounted, partsIn } from './calendars.ts'

/** Each name, with the months that it may be. */
export type Months = Map<string, number[]>

/** One way to write a date, with the groups `year`, `month` and `day`. */
export interface Spelling {
  pattern: RegExp
  calendar: string
  months: Months
}

const STYLES: Intl.DateTimeFormatOptions[] = [
  { dateStyle: 'full' },
  { dateStyle: 'long' },
  { dateStyle: 'medium' },
  { dateStyle: 'short' },
  { year: 'numeric', month: 'long', day: 'numeric' },
  { year: 'numeric', month: 'short', day: 'numeric' },
  { year: 'numeric', month: 'short', day: 'numeric', weekday: 'short' },
  { year: 'numeric', month: 'numeric', day: 'numeric' },
  { year: 'numeric', month: '2-digit', day: '2-digit' },
]
/** What may stand between the parts of a date, where spaces and dots come and go. */
export const BETWEEN = "[ .,/'،-]{0,4}"

/** A day in each month, which between them fall on every day of the week. */
const samplesOf = remember((calendar: string) =>
  Array.from({ length: 26 }, (_, index) => Date.UTC(2027, 0, 1 + index * 15)).map((time) => ({
    time,
    month: partsIn(calendar, time)[1],
  })),
)

export function nameKey(name: string): string {
  return foldText(name).replace(/[ .,/'،-]/g, '')
}

export function addMonth(months: Months, name: string, month: number): void {
  const key = nameKey(name)
  if (/\D/.test(key)) months.set(key, [...new Set([...(months.get(key) ?? []), month])])
}

/** A pattern for the text with or without its dots and spaces. */
function loosely(text: string): string {
  return foldText(text)
    .split(/[ .,/'،-]+/)
    .filter(Boolean)
    .map(escaped)
    .join(BETWEEN)
}

/** As 1/3/27, which is read without a pattern of its own. */
function isNumeric(parts: Intl.DateTimeFormatPart[]): boolean {
  return /^\d+ ?[./-] ?\d+ ?[./-] ?\d+\.?$/.test(foldText(parts.map(({ value }) => value).join('')))
}

function spellingOf(format: Intl.DateTimeFormat, calendar: string): Spelling[] {
  const months: Months = new Map()
  const names = { month: new Set<string>(), weekday: new Set<string>() }
  // The words around a month may change with it, as Catalan's "de març" and "d'abril".
  const forms = new Map<string, Intl.DateTimeFormatPart[]>()
  for (const { time, month } of samplesOf(calendar)) {
    const parts = format.formatToParts(time)
    for (const { type, value } of parts) {
      if (type === 'month') addMonth(months, value, month)
      if (type === 'month' || type === 'weekday') names[type].add(loosely(value))
    }
    forms.set(parts.map(({ type, value }) => (type === 'literal' ? value : type)).join(), parts)
  }
  const any = (all: Set<string>): string => [...all].sort((a, b) => b.length - a.length).join('|')
  const source = ({ type, value }: Intl.DateTimeFormatPart): string => {
    if (type === 'year') return '(?<!\\d)(?<year>\\d{4}|\\d\\d)(?!\\d)'
    if (type === 'day') return '(?<!\\d)(?<day>\\d\\d?)(?!\\d)'
    if (type === 'month')
      return `(?<month>${months.size > 0 ? any(names.month) : '\\d\\d?(?!\\d)'})`
    return type === 'weekday' ? `(?:${any(names.weekday)})` : loosely(value)
  }
  return [...forms.values()]
    .filter((parts) => months.size > 0 || !isNumeric(parts))
    .map((parts) => ({
      pattern: new RegExp(parts.map(source).filter(Boolean).join(BETWEEN), 'gu'),
      calendar,
      months,
    }))
}

export interface Habits {
  /** Its own first, if that is not the Gregorian. */
  calendars: string[]
  /** Those with words in them. */
  spellings: Spelling[]
  /** How it orders a date of numbers alone, as "dmy", with the sign between them. */
  orders: { order: string; sign: string; short: boolean }[]
  /** Of the Gregorian calendar. */
  months: Months
}

export const habitsOf = remember((locale: string): Habits => {
  const own = new Intl.DateTimeFormat(locale).resolvedOptions().calendar
  const habits: Habits = {
    calendars: isCounted(own) ? [own, 'gregory'] : ['gregory'],
    spellings: [],
    orders: [],
    months: new Map(),
  }
  for (const calendar of habits.calendars) {
    for (const style of STYLES) {
      const format = new Intl.DateTimeFormat(locale, { ...style, calendar, timeZone: 'UTC' })
      habits.spellings.push(...spellingOf(format, calendar))
      const parts = format.formatToParts(Date.UTC(2027, 10, 22))
      const numbers = parts.filter(({ type }) => /year|month|day/.test(type))
      if (numbers.some(({ value }) => /\D/.test(nameKey(value)))) continue
      const [, first = '', sign = ''] =
        /(\d+) ?([./-])/.exec(foldText(parts.map((part) => part.value).join(''))) ?? []
      const short = numbers.some(
        ({ type, value }) => type === 'year' && foldText(value).length === 2,
      )
      if (first)
        habits.orders.push({ order: numbers.map(({ type }) => type[0]).join(''), sign, short })
    }
  }
  addNames(habits.months, locale)
  for (const { calendar, months } of habits.spellings) {
    if (calendar !== 'gregory') continue
    for (const [name, all] of months) for (const month of all) addMonth(habits.months, name, month)
  }
  return habits
})

function addNames(months: Months, locale: string): void {
  for (const month of ['long', 'short'] as const) {
    // With a day, a name is in the genitive where the language has one.
    for (const day of [undefined, 'numeric'] as const) {
      const format = new Intl.DateTimeFormat(locale, {
        month,
        day,
        calendar: 'gregory',
        timeZone: 'UTC',
      })
      for (let index = 0; index < 12; index++) {
        const name = format
          .formatToParts(Date.UTC(2027, index, 15))
          .find((part) => part.type === 'month')
        addMonth(months, name?.value ?? '', index + 1)
      }
    }
  }
}

/** The months of English and Spanish, or of every language with a code of two letters. */
export const monthsOf = remember((reach: 'usual' | 'all'): Months => {
  const letters = [...'abcdefghijklmnopqrstuvwxyz']
  const codes =
    reach === 'usual'
      ? ['en', 'en-GB', 'es', 'es-MX', 'es-PE']
      : letters.flatMap((a) => letters.map((b) => a + b))
  const months: Months = new Map()
  for (const locale of Intl.DateTimeFormat.supportedLocalesOf(codes)) addNames(months, locale)
  return months
})

export const weekdayBefore = remember((locale: string | undefined): RegExp => {
  const names = ['en', 'es', locale ?? 'en'].flatMap((tag) =>
    (['long', 'short'] as const).flatMap((weekday) => {
      const format = new Intl.DateTimeFormat(tag, { weekday, timeZone: 'UTC' })
      return Array.from({ length: 7 }, (_, day) =>
        foldText(format.format(Date.UTC(2027, 0, day + 1))),
      )
    }),
  )
  return new RegExp(`(?<!\\p{L})${anyOf(names)}[ .,]{1,3}(?:the )?$`, 'u')
})
