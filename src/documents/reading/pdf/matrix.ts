export type Matrix = [a: number, b: number, c: number, d: number, e: number, f: number]

export const IDENTITY: Matrix = [1, 0, 0, 1, 0, 0]

export const apply = ([a, b, c, d, e, f]: Matrix, x: number, y: number): [number, number] => [
  a * x + c * y + e,
  b * x + d * y + f,
]

/** `inner` first, then `outer`. */
export function multiply(outer: Matrix, [a, b, c, d, e, f]: Matrix): Matrix {
  const linear: Matrix = [outer[0], outer[1], outer[2], outer[3], 0, 0]
  return [...apply(linear, a, b), ...apply(linear, c, d), ...apply(outer, e, f)]
}

/** The quarter turn clockwise, in degrees, that is nearest to where it points the x axis. */
export const quarterOf = ([a, b]: Matrix): number =>
  ((Math.round(Math.atan2(b, a) / (Math.PI / 2)) + 4) % 4) * 90
