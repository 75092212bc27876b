export const UNIT_MS = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000 }
export type Unit = keyof typeof UNIT_MS

export interface Span {
  amount: number
  unit: Unit
}

/** Reads `4h`. The API also takes milliseconds, which are shown as seconds. */
export function spanOf(duration: string): Span {
  const amount = Number.parseFloat(duration)
  if (duration.endsWith('ms')) return { amount: amount / 1000, unit: 's' }
  return { amount, unit: duration.at(-1) as Unit }
}

export const durationOf = ({ amount, unit }: Span): string => `${amount}${unit}`

/** In the largest unit that needs no decimals. */
export function spanOfHours(hours: number): Span {
  if (hours % 24 === 0) return { amount: hours / 24, unit: 'd' }
  if (hours % 1 === 0) return { amount: hours, unit: 'h' }
  return { amount: Number((hours * 60).toFixed(2)), unit: 'm' }
}

export const hoursOf = ({ amount, unit }: Span): number => (amount * UNIT_MS[unit]) / UNIT_MS.h
