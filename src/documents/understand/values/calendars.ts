import { remember } from '../remember.ts'

const DAY_MS = 86_400_000
const FIRST_YEAR = 1800
const LAST_YEAR = 2199
/** A year of two digits is in the hundred that start here. */
const CENTURY_FROM = Date.UTC(1950, 6, 1)

export type Parts = [year: number, month: number, day: number]

/** Those whose years and months count steadily up. Others are not read. */
export function isCounted(calendar: string): boolean {
  return /^(?:buddhist|persian|islamic)/.test(calendar)
}

const formatOf = remember(
  (calendar: string) =>
    new Intl.DateTimeFormat('en', {
      calendar,
      timeZone: 'UTC',
      year: 'numeric',
      month: 'numeric',
      day: 'numeric',
    }),
)

export function partsIn(calendar: string, time: number): Parts {
  const parts = formatOf(calendar).formatToParts(time)
  const part = (type: string): number => Number(parts.find((one) => one.type === type)?.value)
  return [part('year'), part('month'), part('day')]
}

function ordinal([year, month, day]: Parts): number {
  return year * 10_000 + month * 100 + day
}

/** Intl only formats, so the day is searched for. */
function converted(calendar: string, parts: Parts): string | undefined {
  let [low, high] = [Date.UTC(1900, 0, 1) / DAY_MS, Date.UTC(2100, 0, 1) / DAY_MS]
  while (low <= high) {
    const day = Math.floor((low + high) / 2)
    const ahead = ordinal(partsIn(calendar, day * DAY_MS)) - ordinal(parts)
    if (ahead === 0) return new Date(day * DAY_MS).toISOString().slice(0, 10)
    if (ahead > 0) high = day - 1
    else low = day + 1
  }
  return undefined
}

const firstYearOf = remember((calendar: string) => partsIn(calendar, CENTURY_FROM)[0])

/** As 2027-03-01, or undefined if there is no such day. */
export function isoDate(
  calendar: string,
  written: string,
  month: number,
  day: number,
): string | undefined {
  if (month < 1 || month > 12 || day < 1 || day > 31) return undefined
  let year = Number(written)
  if (written.length === 2) {
    const first = firstYearOf(calendar)
    year = first + ((year - (first % 100) + 100) % 100)
  }
  if (calendar !== 'gregory') return converted(calendar, [year, month, day])
  if (year < FIRST_YEAR || year > LAST_YEAR) return undefined
  const date = new Date(Date.UTC(year, month - 1, day))
  return date.getUTCDate() === day ? date.toISOString().slice(0, 10) : undefined
}
