import { Temporal } from 'temporal-polyfill'
import type { QuietHours } from '../model/property.ts'

const zoned = (at: Date, timeZone: string): Temporal.ZonedDateTime =>
  Temporal.Instant.fromEpochMilliseconds(at.getTime()).toZonedDateTimeISO(timeZone)

/** A 02:30 that the clocks skip is 03:30, and one that they repeat is the first. */
export function atLocalTime(date: string, days: number, time: string, timeZone: string): Date {
  const local = Temporal.PlainDate.from(date).add({ days }).toPlainDateTime(time)
  return new Date(local.toZonedDateTime(timeZone).epochMilliseconds)
}

/** Such as `2027-03-01T16:04+01:00`. */
export function localTimeOf(at: Date, timeZone: string): string {
  return zoned(at, timeZone).toString({ smallestUnit: 'minute', timeZoneName: 'never' })
}

export function isQuiet({ from, to }: QuietHours, time: string): boolean {
  return from < to ? time >= from && time < to : time >= from || time < to
}

/** The end of the quiet hours that `at` falls in, or `at` itself. */
export function afterQuietHours(quiet: QuietHours, at: Date, timeZone: string): Date {
  const local = zoned(at, timeZone).toPlainDateTime()
  const time = local.toPlainTime().toString({ smallestUnit: 'minute' })
  if (!isQuiet(quiet, time)) return at
  const end = local.add({ days: time < quiet.to ? 0 : 1 }).withPlainTime(quiet.to)
  const first = end.toZonedDateTime(timeZone).epochMilliseconds
  if (first > at.getTime()) return new Date(first)
  // The clocks went back, and this is the second pass through that hour.
  return new Date(end.toZonedDateTime(timeZone, { disambiguation: 'later' }).epochMilliseconds)
}
