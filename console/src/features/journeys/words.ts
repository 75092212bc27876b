import { formatList, formatNumber, oneOf, type Schema } from '../../ui/index.ts'
import type { Step, Summary } from './data.ts'
import { en } from './texts/en.ts'
import { t } from './texts/index.ts'

const UNITS = { ms: 'millisecond', s: 'second', m: 'minute', h: 'hour', d: 'day' } as const

/** The server's codes are open-ended. One that has no text is shown as it came. */
export function worded(
  group: 'event' | 'reason' | 'field' | 'stay' | 'part' | 'value',
  code: string,
): string {
  const key = code.replaceAll('.', '_')
  return Object.hasOwn(en[group], key) ? t(`${group}.${key}` as Parameters<typeof t>[0]) : code
}

/** "4h" reads as "4 hours". */
export function durationWords(duration: string): string {
  const unit = UNITS[duration.replace(/[\d.]/g, '') as keyof typeof UNITS]
  return formatNumber(Number.parseFloat(duration), { style: 'unit', unit, unitDisplay: 'long' })
}

export function ruleWords(rule: Summary['dedupe'] | undefined): string {
  if (!rule) return t('rule.none')
  const period = durationWords(rule.hours % 24 === 0 ? `${rule.hours / 24}d` : `${rule.hours}h`)
  return t(`rule.${rule.mode === 'entity' ? rule.entity : (rule.scope ?? 'guest')}`, { period })
}

export function conditionWords({ field, op, value }: Schema<'Condition'>): string {
  const values = [value ?? []].flat().map((each) => {
    if (field === 'reservation.status') return worded('stay', String(each))
    return typeof each === 'boolean' ? t(`value.${each}`) : String(each)
  })
  return t(`op.${op}`, { field: worded('field', field), value: formatList(values) })
}

export function untilWords({
  date,
  days = 0,
  time,
}: NonNullable<Schema<'WaitStep'>['until']>): string {
  const day = t(date === 'reservation.arrival' ? 'until.arrival' : 'until.departure')
  const side = days < 0 ? 'before' : 'after'
  return t(`until.${days === 0 ? 'on' : side}`, { count: Math.abs(days), day, time })
}

/** What a person would call a step. Of one that is no longer known, only the type is left. */
export function stepWords(step: Step | undefined, type: string = step?.type ?? ''): string {
  if (step?.name) return step.name
  if (step?.type === 'email' && step.subject) return t('step.emailAbout', { subject: step.subject })
  if (step?.type === 'waitForEvent')
    return t('step.waitUntil', { event: worded('event', step.event) })
  if (step?.type === 'wait' && step.for) return t('step.waitFor', { time: durationWords(step.for) })
  if (step?.type === 'wait' && step.until)
    return t('step.waitDate', { time: untilWords(step.until) })
  const known = oneOf(Object.keys(en.type) as Step['type'][], type)
  return known ? t(`type.${known}`) : type
}
