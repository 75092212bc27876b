import type { Doubt } from '../../model/field.ts'
import type { Span } from '../layout/types.ts'

/** A value in a plain text. Its confidence is that of its spelling alone. */
export interface Found extends Span {
  value: string | null
  confidence: number
  currency?: string
  doubt?: Doubt
  options?: string[]
  /** A check digit bears it out, however unclear its characters were. */
  checked?: boolean
  /** It has a strict form, as a date has, which most slips of OCR would break. */
  formed?: boolean
  /** It has a % sign. */
  rate?: boolean
}

export type Meaning = Omit<Found, 'start' | 'end'>

export interface Setting {
  locale: string | undefined
  /** What a heading or the page says that amounts are in. */
  currency?: string | undefined
  /** The text is from OCR, so it may have slips. */
  scanned?: boolean
  /** A person or a model wrote it, so 2027-03-01 means itself even where days come before months. */
  typed?: boolean
}

export const INVALID: Meaning = { value: null, confidence: 0, doubt: 'invalid' }

export function possibleValues({ value, options = [] }: Meaning): string[] {
  return value === null ? options : [value]
}

/** The one value that it can be, or else the doubt. */
export function oneOf(values: (string | undefined)[], confidence = 1): Meaning {
  const options = [...new Set(values)].filter((value) => value !== undefined)
  const [value] = options
  if (value === undefined) return INVALID
  if (options.length === 1) return { value, confidence }
  return { value: null, confidence: 0.5, doubt: 'ambiguous', options }
}
