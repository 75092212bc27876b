import { isSure, type Reading } from '../../model/field.ts'

/** Not more, since a sum bears out the digits and not the currency. */
const BORNE_OUT = 0.88

function thousandthsOf({ value }: Reading): bigint {
  const [whole = '0', fraction = ''] = (value ?? '0').split('.')
  return fraction.length > 3 ? 0n : BigInt(whole + fraction.padEnd(3, '0'))
}

/** Amounts that were hard to read are read right if they add up, as a subtotal and a tax do to a total. */
export function borneOut(amounts: [id: string, reading: Reading][]): [string, Reading][] {
  const terms = amounts
    .filter(([, reading]) => isSure(reading) || reading.doubt === 'unclear')
    .map(([id, reading]) => ({ id, reading, size: thousandthsOf(reading) }))
    .filter(({ size }) => size !== 0n)
  const bySize = new Map(terms.map((term) => [term.size, term]))
  const agreeing = new Set(
    terms.flatMap((a, index) =>
      terms.slice(index + 1).flatMap((b) => {
        const sum = bySize.get(a.size + b.size)
        return sum ? [a, b, sum] : []
      }),
    ),
  )
  return [...agreeing].map(({ id, reading: { doubt: _doubt, options: _options, ...rest } }) => [
    id,
    { ...rest, confidence: Math.max(rest.confidence, BORNE_OUT) },
  ])
}
