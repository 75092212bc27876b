import { clabeCheckDigit, curpCheckDigit, GENERIC_RFCS, rfcCheckDigit } from '../mexico.ts'
import { type Found, INVALID, type Meaning } from './found.ts'

export type IdType = 'curp' | 'rfc' | 'clabe'

const LONGEST = 18
const DATE = '\\d\\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\\d|3[01])'

/** In a shape, A is a letter, 9 a digit and X either. */
const IDS = {
  curp: {
    shapes: ['AAAA999999AAAAAAX9'],
    form: new RegExp(`^[A-Z]{4}${DATE}[HMX][A-Z]{5}[A-Z\\d]\\d$`),
    check: curpCheckDigit,
  },
  rfc: {
    shapes: ['AAAA999999XXX', 'AAA999999XXX'],
    form: new RegExp(`^[A-Z&]{3,4}${DATE}[A-Z\\d]{2}[\\dA]$`),
    check: rfcCheckDigit,
  },
  clabe: { shapes: ['9'.repeat(18)], form: /^\d{18}$/, check: clabeCheckDigit },
}

const AS_DIGIT: Record<string, string> = { O: '0', Q: '0', I: '1', L: '1', S: '5', B: '8', Z: '2' }
const AS_LETTER: Record<string, string> = { 0: 'O', 1: 'I', 5: 'S', 8: 'B', 2: 'Z' }

function mend(text: string, shape: string, type: IdType): string {
  return Array.from(text, (character, at) => {
    // The last is a digit in all three, or an A in an RFC, which is mistaken for none.
    if (shape[at] === '9' || at === shape.length - 1) return AS_DIGIT[character] ?? character
    if (shape[at] === 'A') return AS_LETTER[character] ?? character
    // This place of a CURP counts namesakes from 0, or from A since 2000, so an O is a 0.
    return type === 'curp' && character === 'O' ? '0' : character
  }).join('')
}

/** Plain text has no tilde, so an RFC with an Ñ is checked again as it is written. */
export function withTilde(meaning: Meaning, written: string): Meaning {
  const id = written.normalize().toUpperCase().replace(/[ .-]/g, '')
  if (!id.includes('Ñ') || !IDS.rfc.form.test(id.replaceAll('Ñ', 'N'))) return meaning
  const valid = rfcCheckDigit(id.slice(0, -1)) === id.at(-1)
  return valid ? { value: id, confidence: 1, checked: true } : { ...INVALID, options: [id] }
}

function meaningOf(text: string, shape: string, type: IdType): Meaning | undefined {
  const { form, check } = IDS[type]
  const id = mend(text, shape, type)
  const slips = [...id].filter((character, at) => character !== text[at]).length
  if (!form.test(id) || slips > 4) return undefined
  const valid = GENERIC_RFCS.includes(id) || check(id.slice(0, -1)) === id.at(-1)
  if (valid) return { value: id, confidence: slips === 0 ? 1 : 0.9, checked: true }
  return { ...INVALID, options: [id] }
}

/** One in groups is in capitals, and is not a stretch of a longer row of numbers. */
function standsApart(text: string, start: number, end: number): boolean {
  const own = text.slice(start, end)
  if (!/[ .-]/.test(own)) return true
  const inRow =
    /\d[ .-]\d$/.test(text.slice(Math.max(start - 2, 0), start + 1)) ||
    (/^\d/.test(own) && /^[ .-]\d/.test(text.slice(end, end + 2)))
  return !inRow && !/[a-z]/.test(own)
}

/** They may be printed in groups, with spaces or dashes between. */
export function findIds(text: string, type: IdType): Found[] {
  const groups = [...text.matchAll(/[A-Za-z\d&]+/g)]
  const found: Found[] = []
  groups.forEach(({ 0: opening, index: start }, first) => {
    if (!(type === 'clabe' ? /\d/ : /[A-Za-z]/).test(opening)) return
    let [id, end] = ['', start]
    let best: Found | undefined
    for (let at = first; id.length < LONGEST; at++) {
      const group = groups[at]
      if (!group || (at > first && !/^(?:[ .-]| - )$/.test(text.slice(end, group.index)))) break
      id += group[0].toUpperCase()
      end = group.index + group[0].length
      const shape = IDS[type].shapes.find((one) => one.length === id.length)
      const meaning = shape && standsApart(text, start, end) && meaningOf(id, shape, type)
      if (meaning && !best?.checked) best = { ...meaning, start, end }
    }
    const before = found.at(-1)
    if (best && (!before || before.end <= start)) found.push(best)
    else if (best?.checked && !before?.checked) found.splice(-1, 1, best)
  })
  return found
}
