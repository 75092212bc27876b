export const DECIMAL = /^-?\d+(\.\d+)?$/

/** As a whole number and the power of ten that it stands at. A `number` may print as 1e-7. */
function scaled(decimal: string | number): [digits: bigint, power: number] {
  const [mantissa = '', exponent = 0] = String(decimal).split('e')
  const [whole, fraction = ''] = mantissa.split('.')
  return [BigInt(whole + fraction), Number(exponent) - fraction.length]
}

/** -1, 0 or 1, with no rounding. Text must match `DECIMAL`. */
export function compareDecimals(a: string | number, b: string | number): number {
  const [[left, leftPower], [right, rightPower]] = [scaled(a), scaled(b)]
  const least = Math.min(leftPower, rightPower)
  const gap = left * 10n ** BigInt(leftPower - least) - right * 10n ** BigInt(rightPower - least)
  return Math.sign(Number(gap))
}
