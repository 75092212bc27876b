import { oneOf } from '../../../ui/index.ts'
import { languageName } from '../../properties/places.ts'
import { spanOfHours } from '../model/duration.ts'
import type { Finding } from '../model/types.ts'
import { fieldLabel, spanText, worded } from '../words.ts'
import { t } from './texts/index.ts'

const SLIPS = ['missing_endif', 'missing_if', 'missing_braces'] as const

export function findingText({ code, params }: Finding): string {
  const { name = '', suggestion, hours, language, expected, type } = params
  const isCondition = code === 'missing_value' || code === 'wrong_value'
  const slip = oneOf(SLIPS, String(params.slip))
  // A key that ends in `_one` would be taken for a singular.
  const key = code === 'wait_needs_one' ? 'wait_needs_either' : (slip ?? code)
  const text = t(`finding.${key}`, {
    ...params,
    name: isCondition ? fieldLabel(String(name)) : name,
    span: hours === undefined ? '' : spanText(spanOfHours(Number(hours))),
    language: language === undefined ? '' : languageName(String(language)),
    expected: worded('kind', String(expected)),
    type: worded('channel', String(type)),
  })
  return suggestion ? `${text} ${t('review.suggestion', { suggestion })}` : text
}
