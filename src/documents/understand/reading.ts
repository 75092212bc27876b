import { type Reading, SURE } from '../model/field.ts'
import type { Excerpt } from './layout/runs.ts'
import type { Meaning } from './values/found.ts'

/** A doubt goes with a low confidence, and options go with a doubt. */
export function toReading({ value, currency, confidence, doubt, options }: Meaning): Reading {
  const rounded = Math.round(Math.min(confidence, doubt ? SURE - 0.05 : 1) * 100) / 100
  const doubtful = rounded < SURE
  return {
    value,
    ...(currency && { currency }),
    confidence: rounded,
    ...(doubtful && { doubt: doubt ?? 'unclear' }),
    ...(doubtful && options?.length && { options }),
  }
}

/** How far a value's characters can be trusted. OCR's own figure knows nothing of forms or check digits. */
export function clarity({ checked, formed }: Meaning, { confidence }: Excerpt): number {
  if (checked) return Math.max(confidence, 0.85 + confidence * 0.13)
  return formed && confidence >= 0.6 ? Math.max(confidence, 0.62 + confidence * 0.35) : confidence
}

export function onPage(meaning: Meaning, { text, box }: Excerpt, page: number): Reading {
  return { ...toReading(meaning), text, page, box }
}
