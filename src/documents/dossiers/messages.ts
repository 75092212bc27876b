import type { Rule } from './dossier-type.ts'
import type { Code } from './schemas.ts'

/** Says what a rule made of `subject`, its field or fields. It has no value to quote. */
export function messageOf(rule: Rule, code: Code, subject: string): string {
  const { days, min, max, currency } = rule as Partial<
    Record<'days' | 'min' | 'max' | 'currency', string | number>
  >
  const span = `${days} ${days === 1 ? 'day' : 'days'}`
  const unit = currency ? ` ${currency}` : ''
  const passes: Record<Rule['check'], string> = {
    present: `${subject} is present.`,
    matches: `${subject} matches the pattern.`,
    range: `${subject} is in range.`,
    maxAge: `${subject} is at most ${span} old.`,
    notExpired: `${subject} has not expired.`,
    equal: `The values of ${subject} are equal.`,
  }
  const messages: Record<Code, string> = {
    passed: passes[rule.check],
    missing: `${subject} is missing.`,
    no_match: `${subject} does not match the pattern.`,
    not_a_number: `${subject} is not a number.`,
    wrong_currency: `${subject} is not in ${currency}.`,
    too_low: `${subject} is under ${min}${unit}.`,
    too_high: `${subject} is over ${max}${unit}.`,
    not_a_date: `${subject} is not a date.`,
    too_old: `${subject} is more than ${span} old.`,
    expired: `${subject} has expired.`,
    different: `The values of ${subject} differ.`,
    doubtful_value: `${subject} is doubtful. Check it against the page.`,
    unknown_currency: `${subject} has no currency, and must be in ${currency}.`,
    future_date: `${subject} is in the future. Check it against the page.`,
    no_document: `No document has been filed for ${subject}.`,
    nothing_to_compare: `There are not two values of ${subject} to compare.`,
  }
  return messages[code]
}
