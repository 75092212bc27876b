import { z } from 'zod'
import { compilePattern } from '../model/values.ts'
import type { FieldValue } from '../schemas/documents.ts'
import { compareDecimals, DECIMAL } from './decimal.ts'
import type { Rule } from './dossier-type.ts'
import type { Code } from './schemas.ts'

type Check = (value: string, currency?: string) => Code

const DAY_MS = 86_400_000
const Day = z.iso.date()

/** What a rule makes of one field. `today` is a date such as 2027-03-01. */
export function checkerOf(rule: Rule, today: string): (field: FieldValue | undefined) => Code {
  const check = checkOf(rule, today)
  return (field) => {
    // Accepting a field that could be read in two ways chooses neither, so its doubt remains.
    const isSettled = field?.corrected || (field?.accepted && field.value !== null)
    if (field?.doubt && !isSettled) return 'doubtful_value'
    return field?.value?.trim() ? check(field.value, field.currency) : 'missing'
  }
}

function checkOf(rule: Rule, today: string): Check {
  const daysSince = (date: string): number | undefined =>
    Day.safeParse(date).success ? (Date.parse(today) - Date.parse(date)) / DAY_MS : undefined

  switch (rule.check) {
    case 'present':
    case 'equal':
      return () => 'passed'
    case 'matches': {
      const pattern = compilePattern(rule.pattern)
      return (value) => (pattern.matcher(value).find() ? 'passed' : 'no_match')
    }
    case 'range':
      return (value, currency) => {
        if (!DECIMAL.test(value)) return 'not_a_number'
        if (rule.currency && !currency) return 'unknown_currency'
        if (rule.currency && currency !== rule.currency) return 'wrong_currency'
        if (rule.min !== undefined && compareDecimals(value, rule.min) < 0) return 'too_low'
        return rule.max !== undefined && compareDecimals(value, rule.max) > 0
          ? 'too_high'
          : 'passed'
      }
    case 'maxAge':
      return (value) => {
        const age = daysSince(value)
        if (age === undefined) return 'not_a_date'
        // It may already be tomorrow where the document was written.
        if (age < -1) return 'future_date'
        return age > rule.days ? 'too_old' : 'passed'
      }
    case 'notExpired':
      return (value) => {
        // Some identity cards give only the year through which they are valid.
        const overdue = daysSince(/^\d{4}$/.test(value) ? `${value}-12-31` : value)
        if (overdue === undefined) return 'not_a_date'
        return overdue > 0 ? 'expired' : 'passed'
      }
  }
}

export function dayIn(timeZone: string | undefined, now: Date): string {
  const options = { year: 'numeric', month: '2-digit', day: '2-digit' } as const
  const parts = new Intl.DateTimeFormat('en', { ...options, timeZone: timeZone ?? 'UTC' })
    .formatToParts(now)
    .map(({ type, value }) => [type, value])
  const { year, month, day } = Object.fromEntries(parts)
  return `${year}-${month}-${day}`
}
