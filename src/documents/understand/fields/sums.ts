import { isSure, type Reading } from '../../model/field.ts'

/** Not more, since a sum bears out the digits and not the currency. */
const BORNE_OUT = 0.88
const SLIPPED = 0.6

function thousandthsOf({ value }: Reading): bigint {
  const [whole = '0', fraction = ''] = (value ?? '0').split('.')
  return fraction.length > 3 ? 0n : BigInt(whole + fraction.padEnd(3, '0'))
}

interface Term {
  id: string
  reading: Reading
  size: bigint
}

/** Its digits are settled, though they were hard to read or their label said more than was known. */
function isTerm(reading: Reading): boolean {
  const { doubt, options, value } = reading
  return isSure(reading) || doubt === 'unclear' || (doubt === 'ambiguous' && !!value && !options)
}

/** OCR may merge a currency sign with the first digit, or take it for one more. */
function nearly(size: bigint): string[] {
  const rest = String(size).slice(1)
  return rest.length < 6 ? [] : [`?${rest}`, `?${size}`]
}

/**
 * Doubtful amounts are right if they add up, as a subtotal and a tax do to a total. In a scan, sure
 * ones that would add up but for a first digit have a slip.
 */
export function byTheirSums(
  amounts: [id: string, reading: Reading][],
  scanned: boolean,
): [string, Reading][] {
  const terms = amounts
    .filter(([, reading]) => isTerm(reading))
    .map(([id, reading]) => ({ id, reading, size: thousandthsOf(reading) }))
    .filter(({ size }) => size !== 0n)
  const bySize = new Map(terms.map((term) => [term.size, term]))
  const byRest = new Map(scanned ? terms.map((term) => [nearly(term.size)[0], term]) : [])
  const [agreeing, slipped] = [new Set<Term>(), new Set<Term>()]
  for (const [index, a] of terms.entries()) {
    for (const b of terms.slice(index + 1)) {
      const sum = bySize.get(a.size + b.size)
      // The columns of a line item add up too.
      if (sum && [a, b, sum].some(({ reading }) => reading.doubt !== 'ambiguous'))
        for (const term of [a, b, sum]) agreeing.add(term)
      const near = nearly(a.size + b.size)
        .map((key) => byRest.get(key))
        .find(Boolean)
      if (!sum && near && near !== a && near !== b) slipped.add(near).add(a.size > b.size ? a : b)
    }
  }
  return terms.flatMap((term): [string, Reading][] => {
    const { doubt: _doubt, options: _options, ...rest } = term.reading
    if (agreeing.has(term))
      return [[term.id, { ...rest, confidence: Math.max(rest.confidence, BORNE_OUT) }]]
    const doubted = slipped.has(term) && isSure(term.reading)
    return doubted ? [[term.id, { ...rest, confidence: SLIPPED, doubt: 'unclear' }]] : []
  })
}
