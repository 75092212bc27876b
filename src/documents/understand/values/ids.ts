import { clabeCheckDigit, curpCheckDigit, GENERIC_RFCS, rfcCheckDigit } from '../mexico.ts'
import { type Found, INVALID, type Meaning } from './found.ts'

export type IdType = 'curp' | 'rfc' | 'clabe'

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
    // A SAT key has no 0 before its check digit's place, so nothing more is known of it.
    return type === 'curp' && character === 'O' ? '0' : character
  }).join('')
}

/** Plain text has no tilde, so any N in an RFC's name may have been an Ñ. */
function withTildes(id: string, type: IdType): string[] {
  if (type !== 'rfc') return [id]
  const places = [...id.slice(0, -9).matchAll(/N/g)].map((match) => match.index)
  return [id, ...places.map((at) => `${id.slice(0, at)}Ñ${id.slice(at + 1)}`)]
}

function meaningOf(text: string, type: IdType): Meaning | undefined {
  const { shapes, form, check } = IDS[type]
  const shape = shapes.find((one) => one.length === text.length)
  if (!shape) return undefined
  const id = mend(text, shape, type)
  const slips = [...id].filter((character, at) => character !== text[at]).length
  if (!form.test(id) || slips > 4) return undefined
  const valid = GENERIC_RFCS.includes(id) || check(id.slice(0, -1)) === id.at(-1)
  if (valid) return { value: id, confidence: slips === 0 ? 1 : 0.9, checked: true }
  const options = withTildes(id, type).filter((one) => check(one.slice(0, -1)) === one.at(-1))
  return { ...INVALID, options: [...options, id] }
}

/** They may be printed in groups, with spaces or dashes between. */
export function findIds(text: string, type: IdType): Found[] {
  const groups = [...text.matchAll(/[A-Za-z\d&]+/g)]
  const found: Found[] = []
  for (let first = 0; first < groups.length; first++) {
    const start = groups[first]?.index ?? 0
    let [id, end] = ['', start]
    let best: Found | undefined
    for (const group of groups.slice(first, first + 18)) {
      if (id.length >= 18 || (id !== '' && !/^(?:[ .-]| - )$/.test(text.slice(end, group.index))))
        break
      id += group[0].toUpperCase()
      end = group.index + group[0].length
      const meaning = meaningOf(id, type)
      if (meaning && !best?.checked) best = { ...meaning, start, end }
    }
    if (!best) continue
    const before = found.at(-1)
    if (!before || before.end <= start) found.push(best)
    else if (best.checked && !before.checked) found.splice(-1, 1, best)
  }
  return found
}
