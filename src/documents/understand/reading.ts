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

/** How far a value's characters can be trusted. */
export function clarity({ checked }: Meaning, { confidence }: Excerpt): number {
  return checked ? Math.max(confidence, 0.85 + confidence * 0.13) : confidence
}

export function onPage(meaning: Meaning, { text, box }: Excerpt, page: number): Reading {
  return { ...toReading(meaning), text, page, box }
}
