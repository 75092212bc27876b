const CURP_VALUES = '0123456789ABCDEFGHIJKLMNÑOPQRSTUVWXYZ'
const RFC_VALUES = '0123456789ABCDEFGHIJKLMN&OPQRSTUVWXYZ Ñ'
const CLABE_WEIGHTS = [3, 7, 1]

/** For the public at large and for foreigners. The first has no valid check digit. */
export const GENERIC_RFCS = ['XAXX010101000', 'XEXX010101000']

function sum(text: string, term: (character: string, index: number) => number): number {
  return [...text].reduce((total, character, index) => total + term(character, index), 0)
}

/** The last character of a CURP, from its first 17. */
export function curpCheckDigit(start: string): string {
  const total = sum(start, (character, index) => CURP_VALUES.indexOf(character) * (18 - index))
  return String((10 - (total % 10)) % 10)
}

/** The last character of an RFC, from a person's first 12 or a company's first 11. */
export function rfcCheckDigit(start: string): string {
  const total = sum(
    start.padStart(12),
    (character, index) => RFC_VALUES.indexOf(character) * (13 - index),
  )
  const digit = (11 - (total % 11)) % 11
  return digit === 10 ? 'A' : String(digit)
}

/** The last digit of a CLABE, from its first 17. */
export function clabeCheckDigit(start: string): string {
  const total = sum(start, (digit, index) => Number(digit) * (CLABE_WEIGHTS[index % 3] ?? 0))
  return String((10 - (total % 10)) % 10)
}
