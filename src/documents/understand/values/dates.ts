import { lower } from '../fold.ts'
import { remember } from '../remember.ts'
import { mender, outline } from '../slips.ts'
import { isoDate } from './calendars.ts'
import { type Found, type Meaning, oneOf, type Setting } from './found.ts'
import { inCalendars, ofNumbers } from './numeric-dates.ts'
import { habitsOf, monthsOf, nameKey, weekdayBefore } from './spellings.ts'

const NUMBERS = /(?<!\d[./-]?)(\d{1,4}) ?([./-]) ?(\d\d?) ?([./-]) ?(\d{1,4})(?!\d|[./]\d)/g
/** As on a passport, and as a computer writes it. */
const SPACED = /(?<!\d ?)(\d\d)( )(\d\d)( )((?:19|20)\d\d)(?![.,]?\d)/g
/** OCR lost its second slash. 03/2027 is a month. */
const SLASHLESS = /(?<![\w./-])(\d\d?)(\/)([0-3]\d)(?<!19|20)()((?:20)?\d\d)(?![./-]?\w)/g
const PACKED = /(?<![\w.,/-])((?:19|20)\d\d)(0[1-9]|1[0-2])([0-3]\d)(?![.,/-]?\w)/g
const EASTERN =
  /(?<!\d)(?<year>\d{4}) ?(?:年|\u1102\u1167\u11ab) ?(?<month>\d\d?) ?(?:月|\u110b\u116f\u11af) ?(?<day>\d\d?)(?!\d) ?(?:日|\u110b\u1175\u11af)?/gu
const DAY = '(?<!\\d)(?<day>\\d\\d?)(?!\\d)(?: ?(?:st|nd|rd|th|er|ro|\\.?o|°)(?!\\p{L}))?'
const MONTH = '(?<![\\p{L}\\p{M}])(?<month>\\p{L}[\\p{L}\\p{M}]{1,19})(?![\\p{L}\\p{M}])'
const YEAR = '(?<!\\d)(?<year>\\d{4}|\\d\\d(?![:]|[.,/-]\\d))(?!\\d)'
const GAP = "[ .,/'-]{0,3}"
const OF = `${GAP}(?:(?:del ano|dias del mes de|day of|del|de|of|d') ?)?`
const NAMED = [
  `${DAY}${OF}${MONTH}(?: ?/ ?\\p{L}{3,4})?${OF}${YEAR}`,
  MONTH + GAP + DAY + OF + YEAR,
  `(?<!\\d)(?<year>\\d{4})${GAP}${MONTH}${GAP}${DAY}`,
].map((source) => new RegExp(source, 'gu'))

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
  for (const pattern of [NUMBERS, SPACED]) {
    for (const match of text.matchAll(pattern)) yield [match, ofNumbers(match.slice(1), setting)]
  }
  for (const match of setting.scanned ? text.matchAll(SLASHLESS) : []) {
    const meaning = ofNumbers(match.slice(1).with(3, '/'), setting)
    if (meaning?.value) yield [match, { ...meaning, confidence: meaning.confidence * 0.9 }]
  }
  for (const match of text.matchAll(PACKED)) {
    const [, year = '', month, day] = match
    yield [match, oneOf([isoDate('gregory', year, Number(month), Number(day))], 0.88)]
  }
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
  if (!/\d\D+\d|\d{8}/.test(written)) return []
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
