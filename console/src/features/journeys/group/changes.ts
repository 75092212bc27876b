import type { Schema } from '../../../ui/index.ts'
import { languageName } from '../../properties/places.ts'
import type { Summary } from '../data.ts'
import { spanOf } from '../model/duration.ts'
import type { Condition, Definition } from '../model/types.ts'
import { t } from '../texts/index.ts'
import { conditionsText, dedupeText, spanText, stepSummary, worded } from '../words.ts'

type Branch = { name?: string; when?: Condition[]; percent?: number }

const durationWords = (duration: string): string => spanText(spanOf(duration))

const branchWords = ({ name, when, percent }: Branch): string =>
  [name, when ? conditionsText(when) : `${percent} %`].filter(Boolean).join(': ')

const WORDS: Record<string, (value: never) => string> = {
  'trigger.event': (event: string) => worded('event', event),
  'trigger.filter': conditionsText,
  'trigger.dedupe': (rule: Summary['dedupe']) => dedupeText(rule ?? undefined),
  exit: ({ onCancel, when }: NonNullable<Definition['exit']>) =>
    [
      onCancel !== undefined && t(onCancel ? 'diff.exitsOnCancel' : 'diff.staysOnCancel'),
      ...(when ?? []).map((any) => conditionsText([any])),
    ]
      .filter(Boolean)
      .join('; '),
  event: (event: string) => worded('event', event),
  filter: conditionsText,
  language: languageName,
  maxLateness: durationWords,
  for: durationWords,
  timeout: durationWords,
  until: (until: Schema<'WaitStep'>['until']) => stepSummary({ id: '', type: 'wait', until }),
  branches: (all: Branch[]) => all.map(branchWords).join('\n'),
  purpose: (purpose: string) => worded('value', purpose),
  ifPast: (choice: string) => worded('value', choice),
  idempotent: (is: boolean) => t(`value.${is}`),
  type: (type: string) => worded('type', type),
}

const DEFAULTS: Record<string, unknown> = {
  'trigger.dedupe': null,
  purpose: 'transactional',
  ifPast: 'continue',
  idempotent: false,
  maxLateness: '24h',
}

export const isProse = (field: string): boolean => /(^|\.)(subject|body)$/.test(field)

export function valueWords(field: string, given: unknown): string {
  const value = given ?? DEFAULTS[field]
  if (value === undefined) return ''
  const write = WORDS[field]
  if (write) return write(value as never)
  if (typeof value !== 'object' || value === null) return String(value)
  return Object.entries(value)
    .map(([key, inner]) => `${key}: ${typeof inner === 'string' ? inner : JSON.stringify(inner)}`)
    .join('\n')
}

export function fieldWords(field: string): string {
  const [, tag, part] = /^translations\.(.+)\.(\w+)$/.exec(field) ?? []
  if (!tag || !part) return worded('part', field)
  return `${worded('part', part)} (${languageName(tag)})`
}
