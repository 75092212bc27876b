import { formatList, formatNumber } from '../../ui/index.ts'
import { type Span, spanOf, spanOfHours } from './model/duration.ts'
import type { Condition, Dedupe, Step, StepOf } from './model/types.ts'
import { t } from './texts/index.ts'
import { termsEn } from './texts/terms-en.ts'

const UNITS = { d: 'day', h: 'hour', m: 'minute', s: 'second' }
const OWN_NAME = /^(guest\.attributes|reservation\.attributes|event\.data|property\.variables)\./

export const EVENTS = Object.keys(termsEn.event).map((key) => key.replace('_', '.'))
export const STATUSES = Object.keys(termsEn.stay) as (keyof typeof termsEn.stay)[]

/** The words for one of the API's names or codes. One that has none is shown as it came. */
export function worded(group: keyof typeof termsEn, code: string): string {
  // A dot in a key would be read as a level.
  const key = code.replaceAll('.', '_')
  return Object.hasOwn(termsEn[group], key) ? t(`${group}.${key}` as Parameters<typeof t>[0]) : code
}

export const spanText = ({ amount, unit }: Span): string =>
  formatNumber(amount, { style: 'unit', unit: UNITS[unit], unitDisplay: 'long' })

export const fieldLabel = (name: string): string =>
  OWN_NAME.test(name) ? name.replace(OWN_NAME, '') : worded('field', name)

/** A template as a person would say it: "Hello, [First name]". */
const readable = (template: string): string =>
  template
    .slice(0, 300)
    .replace(/\{%.*?%\}/g, '')
    .replace(/\{\{-?\s*([^\s|}]+).*?\}\}/g, (_, name) => `[${fieldLabel(name)}]`)
    .trim()

function conditionText({ field, op, value }: Condition): string {
  const values = [value ?? []].flat().map((each) => {
    if (typeof each === 'boolean') return t(each ? 'phrase.yes' : 'phrase.no')
    return field === 'reservation.status' ? worded('stay', String(each)) : String(each)
  })
  return `${fieldLabel(field)} ${t(`op.${op}`)} ${values.join(', ')}`.trim()
}

export const conditionsText = (conditions: Condition[]): string =>
  formatList(conditions.map(conditionText))

export type DedupeMode = 'guest' | 'reservation' | 'journey' | 'guestId' | 'none'

export function modeOf(dedupe: Dedupe | undefined): DedupeMode {
  if (!dedupe) return 'none'
  if (dedupe.mode === 'window') return dedupe.scope ?? 'guest'
  return dedupe.entity === 'guest' ? 'guestId' : 'reservation'
}

export function dedupeText(dedupe: Dedupe | undefined): string {
  const mode = t(`dedupe.${modeOf(dedupe)}`)
  return dedupe ? t('phrase.dedupe', { mode, span: spanText(spanOfHours(dedupe.hours)) }) : mode
}

function waitText({ until, for: duration = '0s' }: StepOf<'wait'>): string {
  if (!until) return spanText(spanOf(duration))
  const { date, days = 0, time } = until
  const day = t(date === 'reservation.arrival' ? 'phrase.arrival' : 'phrase.departure')
  if (days === 0) return t('phrase.untilDay', { day, time })
  return t(days < 0 ? 'phrase.untilBefore' : 'phrase.untilAfter', {
    count: Math.abs(days),
    day,
    time,
  })
}

export const stepTitle = (step: Step): string => step.name?.trim() || t(`type.${step.type}`)

export function stepSummary(step: Step): string {
  switch (step.type) {
    case 'email':
      return readable(step.subject)
    case 'sms':
      return readable(step.body)
    case 'whatsapp':
      return step.template
    case 'webhook':
      return readable(step.url)
    case 'wait':
      return waitText(step)
    case 'waitForEvent': {
      const span = spanText(spanOf(step.timeout))
      return step.event && t('phrase.waitForEvent', { event: worded('event', step.event), span })
    }
    case 'branch':
      return step.branches.map(({ when }) => conditionsText(when)).join(' · ')
    case 'split':
      return step.branches.map(({ percent }) => percentText(percent)).join(' · ')
  }
}

/** Tells apart steps that have no name. */
export function stepLabel(step: Step): string {
  const summary = step.name?.trim() ? '' : stepSummary(step).slice(0, 60)
  return summary ? `${stepTitle(step)}: ${summary}` : stepTitle(step)
}

const percentText = (percent: number): string => formatNumber(percent / 100, { style: 'percent' })

export const letterOf = (index: number): string => String.fromCharCode(65 + index)

export function pathLabel(fork: Step, key: string): string {
  const branch = 'branches' in fork ? fork.branches[Number(key)] : undefined
  if (!branch) return worded('path', key)
  const name = branch.name?.trim()
  const lettered = t('phrase.path', { letter: letterOf(Number(key)) })
  if ('percent' in branch) return `${name || lettered} · ${percentText(branch.percent)}`
  return name || conditionsText(branch.when) || lettered
}
