import { LRUCache } from 'lru-cache'
import { searchable } from '../events/merge.ts'
import { glossary } from './words.ts'

export const DATE_ORDERS = ['dmy', 'mdy'] as const
export type DateOrder = (typeof DATE_ORDERS)[number]

/** The date that a text is under each order. Most spellings leave no doubt, and give both alike. */
export type Readings = Partial<Record<DateOrder, string>>

const DAY_MS = 86_400_000
const LONGEST = 60
const EXCEL_DAY_OF_1970 = 25_569

const MONTHS = glossary({
  1: 'january, jan, enero, ene',
  2: 'february, feb, febrero',
  3: 'march, mar, marzo',
  4: 'april, apr, abril, abr',
  5: 'may, mayo',
  6: 'june, jun, junio',
  7: 'july, jul, julio',
  8: 'august, aug, agosto, ago',
  9: 'september, sep, sept, septiembre, setiembre, set',
  10: 'october, oct, octubre',
  11: 'november, nov, noviembre',
  12: 'december, dec, diciembre, dic',
} as Record<string, string>)

const TIME = /(t|[\s,]+)(at |a las? |- )?\d{1,2}(:\d\d|\s?[ap]\.?\s?m).*$/
// Midnight in UTC is how many systems write a bare date.
const INSTANT = /^\d{4}-\d\d-\d\d[T ](?!00:00(:00(\.0+)?)?\s?(Z|UTC)$)[\d:.]+\s?(Z|UTC)$/

function iso(year: string, month: string, day: string): string | undefined {
  if (year.length !== 2 && year.length !== 4) return undefined
  const date = `${year.padStart(4, '20')}-${month.padStart(2, '0')}-${day.padStart(2, '0')}`
  const real = /^(19|2\d)\d\d-\d\d-\d\d$/.test(date) && new Date(date).getUTCDate() === Number(day)
  return real ? date : undefined
}

const certain = (date: string | undefined): Readings => ({ dmy: date, mdy: date })

export const addDays = (date: string, days: number): string =>
  new Date(Date.parse(date) + days * DAY_MS).toISOString().slice(0, 10)

const calendars = new LRUCache<string, Intl.DateTimeFormat>({
  max: 100,
  memoMethod: (timeZone) => new Intl.DateTimeFormat('sv', { timeZone }),
})

export const dateAt = (ms: number, timeZone: string): string => calendars.memo(timeZone).format(ms)

export function readDate(text: string, timeZone = 'UTC'): Readings {
  if (text.length > LONGEST || !/\d/.test(text)) return {}
  if (INSTANT.test(text)) {
    const ms = Date.parse(text.replace(/\s?UTC/, 'Z').replace(' ', 'T'))
    const real = readDate(text.slice(0, 10)).dmy && !Number.isNaN(ms)
    return real ? certain(dateAt(ms, timeZone)) : {}
  }
  // A cell that lost its date format shows the spreadsheet's count of days.
  if (/^[45]\d{4}([.,]\d+)?$/.test(text)) {
    return certain(addDays('1970-01-01', Number.parseInt(text, 10) - EXCEL_DAY_OF_1970))
  }
  const date = searchable(text)
    .replace(TIME, '')
    .replace(/^(\d{4})(\d\d)(\d\d)$/, '$1-$2-$3')
  const numbers = date.match(/\d+/g) ?? []
  const [a = '', b = '', c = ''] = numbers
  if (numbers.length === 3) {
    if (!/^([a-z]+[.,\s]+)?\d+[-/.\s]+\d+[-/.\s]+\d+\.?$/.test(date)) return {}
    return a.length === 4 ? certain(iso(a, b, c)) : { dmy: iso(c, b, a), mdy: iso(c, a, b) }
  }
  // The last one, since "mar" before it is a Tuesday.
  const month = (date.match(/[a-z]+/g) ?? []).map((word) => MONTHS.get(word)).findLast(Boolean)
  if (numbers.length !== 2 || !month) return {}
  return certain(a.length === 4 ? iso(a, month, b) : iso(b, month, a))
}
