import { type Reading, SURE } from '../../model/field.ts'
import { foldText } from '../fold.ts'
import { levelness, overlap } from '../layout/types.ts'
import { clarity, onPage } from '../reading.ts'
import { possibleValues } from '../values/found.ts'
import type { Candidate } from './sheet.ts'

/** Under this, it is more likely another field's. */
const LEAST = 0.42
/** Rivals nearer than this are of equal standing. */
const TIE = 0.04
const OPTIONS = 5

function rankOf({ standing, rank = 0, meaning }: Candidate): number {
  return standing + rank - (meaning.doubt === 'invalid' ? 0.15 : 0)
}

function agree(a: Candidate, b: Candidate): boolean {
  const [one, other] = [a.meaning.currency, b.meaning.currency]
  if (one && other && one !== other) return false
  const theirs = possibleValues(b.meaning).map(foldText)
  return possibleValues(a.meaning).some((value) => theirs.includes(foldText(value)))
}

/** Its weakest link: its spelling and characters, or its place. */
function sureness(one: Candidate): number {
  return Math.min(one.meaning.confidence * clarity(one.meaning, one.excerpt), one.standing, 0.99)
}

function isRepeat(one: Candidate, of: Candidate): boolean {
  const elsewhere =
    one.page !== of.page ||
    overlap(one.excerpt.area, of.excerpt.area) < 0 ||
    levelness(one.excerpt.area, of.excerpt.area) < 0
  return elsewhere && one.meaning.value === of.meaning.value
}

/** The best of them, with a confidence that allows for the rest. */
export function choose(all: Candidate[]): Reading | undefined {
  const ranked = all.filter((one) => one.standing >= LEAST).sort((a, b) => rankOf(b) - rankOf(a))
  const [top] = ranked
  if (!top) return undefined
  const near = ranked.filter((one) => rankOf(top) - rankOf(one) < 0.25).slice(0, 200)
  const best = near
    .filter((one) => one === top || agree(one, top))
    .reduce((a, b) => (sureness(b) > sureness(a) + 0.02 ? b : a), top)
  const rivals = near.filter((one) => one !== top && one !== best && !agree(one, best))
  const meaning = { ...best.meaning, confidence: sureness(best) }
  // OCR seldom makes the same mistake in two places.
  if (near.some((one) => isRepeat(one, best)))
    meaning.confidence = Math.max(
      meaning.confidence,
      Math.min(0.88 * best.meaning.confidence, best.standing),
    )
  const currency =
    meaning.currency ??
    near.find((one) => agree(one, best) && one.meaning.currency)?.meaning.currency
  if (currency) meaning.currency = currency
  if (best.standing < SURE) meaning.doubt ??= 'ambiguous'
  const lead = rivals[0] ? rankOf(top) - rankOf(rivals[0]) : 1
  if (lead >= TIE) {
    if (lead < 0.15) meaning.confidence = Math.min(meaning.confidence, 0.86)
    return onPage(meaning, best.excerpt, best.page)
  }
  const tied = [best, ...rivals.filter((one) => rankOf(top) - rankOf(one) < TIE)]
  const options = [...new Set(tied.flatMap((one) => possibleValues(one.meaning)))].slice(0, OPTIONS)
  const doubt = tied.every((one) => one.meaning.doubt === 'invalid') ? 'invalid' : 'conflicting'
  return onPage(
    { ...meaning, value: null, confidence: Math.min(meaning.confidence, 0.5), doubt, options },
    best.excerpt,
    best.page,
  )
}
