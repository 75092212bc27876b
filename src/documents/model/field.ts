import type { Box } from './page.ts'

/** A value under this is doubtful. */
export const SURE = 0.8

export const DOUBTS = [
  /** The characters were hard to read. */
  'unclear',
  /** It can be read in several ways, as 03/04/2027 with no locale. */
  'ambiguous',
  /** The page gives different values for it. */
  'conflicting',
  /** It is not of the field's type, or its check digit is wrong. */
  'invalid',
  /** A model gave it, and the page does not have it. */
  'not_on_page',
] as const

export type Doubt = (typeof DOUBTS)[number]

/** What an entry read for one field. A field that it did not find is left out. */
export interface Reading {
  /** A date as 2027-03-01, an amount as 1234.50. Null where any choice would be a guess. */
  value: string | null
  /** ISO 4217, where the page or the locale says which. */
  currency?: string
  confidence: number
  /** As it is written on the page. */
  text?: string
  page?: number
  box?: Box
  /** Why its confidence is under `SURE`. */
  doubt?: Doubt
  /** The values that it could be. */
  options?: string[]
}

export type Readings = Record<string, Reading>

export interface Classification {
  /** Null if no type fits, or several fit alike. */
  type: string | null
  confidence: number
}

export function isSure(reading: Reading | undefined): boolean {
  return reading !== undefined && reading.value !== null && reading.confidence >= SURE
}
