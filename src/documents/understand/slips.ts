import { remember } from './remember.ts'
import { wordsOf } from './tokens.ts'

const ALIKE: Record<string, string> = { 0: 'o', 1: 'l', i: 'l', 5: 's', rn: 'm', vv: 'w' }
/** In a shorter word, one letter's difference makes another word. */
const SHORTEST = 4
const LONGEST = 30

/** The same for words that differ only in characters that OCR confuses. */
export function outline(word: string): string {
  return word.replace(/[015i]|rn|vv/g, (found) => ALIKE[found] ?? found)
}

function shortened(word: string): string[] {
  return Array.from(word, (_, at) => word.slice(0, at) + word.slice(at + 1))
}

/**
 * Gives the known word that an outline is one letter away from, or else that outline. If it is
 * `blurred`, even a short word may have lost or gained a letter.
 */
export function mender(words: Iterable<string>): (word: string, blurred?: boolean) => string {
  const known = new Set([...words, 'number', 'numero'].map(outline))
  const changed = new Map<string, string>()
  const dropped = new Map<string, string>()
  for (const word of known) {
    if (word.length < SHORTEST || word.length > LONGEST || /\d/.test(word)) continue
    shortened(word).forEach((rest, at) => {
      changed.set(`${at} ${rest}`, word)
      if (word.length > SHORTEST + 1) dropped.set(rest, word)
    })
  }
  const nearest = (word: string): string | undefined => {
    const rests = shortened(word)
    return (
      dropped.get(word) ??
      rests.map((rest, at) => changed.get(`${at} ${rest}`)).find(Boolean) ??
      // One more letter at the end is a plural or a verb, not a slip.
      rests.slice(0, -1).find((rest) => rest.length >= SHORTEST && known.has(rest))
    )
  }
  const mend = remember((word: string) => {
    if (known.has(word) || word.length < SHORTEST || word.length > LONGEST) return word
    const mended = nearest(word)
    return mended ? wordsOf(mended).join('') : word
  }, 20_000)
  const short = [...known].filter((word) => /^\D{3,5}$/.test(word))
  const clipped = new Map(short.flatMap((word) => shortened(word).map((rest) => [rest, word])))
  return (word, blurred) => {
    const mended = mend(word)
    if (!blurred || mended !== word || known.has(word) || word.length > SHORTEST) return mended
    return (
      clipped.get(word) ??
      (word.length === SHORTEST && known.has(word.slice(1)) ? word.slice(1) : word)
    )
  }
}
