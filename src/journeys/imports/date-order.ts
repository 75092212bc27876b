import type { DateOrder } from '../stays/dates.ts'
import type { Need, Preview } from './schemas.ts'
import type { ColumnSurvey, DateExample } from './survey.ts'

export interface Ordering extends Pick<Preview, 'dateOrder' | 'dateQuestion'> {
  need?: Need
}

const ANSWER = 'Give dateOrder as "dmy" (day first) or "mdy" (month first).'
const WORDS = { dmy: 'day first', mdy: 'month first' }

const cite = ({ line, text }: DateExample): string => `"${text}" on line ${line}`

/**
 * A date such as 25/03 settles the order for the whole file. If the stays have none, another
 * column of dates may, such as the day of booking.
 */
export function orderDates(
  stays: ColumnSurvey[],
  all: ColumnSurvey[],
  given: DateOrder | null,
): Ordering {
  const among = (columns: ColumnSurvey[], kind: DateOrder | 'either'): DateExample[] =>
    columns.flatMap(({ dates }) => dates[kind]).sort((a, b) => a.line - b.line)
  const [[dmy], [mdy]] = [among(stays, 'dmy'), among(stays, 'mdy')]
  const need = (code: Need['code'], examples: DateExample[], message: string): Need => ({
    ...{ code, field: null, examples, message },
  })
  const ask = (code: Need['code'], examples: DateExample[], message: string): Ordering => ({
    dateOrder: given,
    dateQuestion: { mixed: code === 'mixed_date_order', examples },
    need: given ? undefined : need(code, examples, message),
  })

  if (dmy && mdy) {
    const message =
      `The file has dates in both orders: ${cite(dmy)} is day first, and ${cite(mdy)} is month ` +
      `first. Correct the file, or load only what fits one order. ${ANSWER}`
    return ask('mixed_date_order', [dmy, mdy], message)
  }
  const proof = dmy ?? mdy
  if (proof) {
    const dateOrder = dmy ? 'dmy' : 'mdy'
    if ((given ?? dateOrder) === dateOrder) return { dateOrder, dateQuestion: null }
    const message = `The dateOrder is "${given}", but ${cite(proof)} is ${WORDS[dateOrder]}. Leave it out.`
    return { dateOrder, dateQuestion: null, need: need('wrong_date_order', [proof], message) }
  }
  const examples = among(stays, 'either').slice(0, 3)
  const [first] = examples
  if (!first) return { dateOrder: given, dateQuestion: null }

  const others = all.filter(({ hasOthers }) => !hasOthers)
  const shown = (['dmy', 'mdy'] as const).filter((order) => among(others, order).length > 0)
  if (shown.length === 1) return { dateOrder: given ?? shown[0] ?? null, dateQuestion: null }
  const message = `The date ${cite(first)} may be ${first.dmy} or ${first.mdy}, and no other tells which. ${ANSWER}`
  return ask('ambiguous_date_order', examples, message)
}
