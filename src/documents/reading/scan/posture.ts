import { extent, type Letter } from './inspect.ts'
import { eachStroke, type Mark } from './marks.ts'

/** In degrees. Less does no harm, and turning blurs. */
const LEAST_SKEW = 0.25
/** More letters than this tell no more. */
const MOST_LETTERS = 800

export interface Posture {
  /** Degrees clockwise that may stand the page upright, the likeliest first. */
  angles: number[]
  /** The usual height of a letter, in pixels. */
  letterSize: number
}

const radians = (degrees: number): number => (degrees * Math.PI) / 180

export function postureOf(all: Letter[]): Posture {
  const sizes = all.map(extent).sort((one, other) => one - other)
  const letterSize = sizes[sizes.length >> 1] ?? 0
  if (all.length < 4) return { angles: [0, 180, 90, 270], letterSize }
  const step = Math.ceil(all.length / MOST_LETTERS)
  const letters = all.filter((_, index) => index % step === 0)
  const rough = direction(letters)
  const slope = refine(letters, rough.degrees, letterSize)
  const quarter = Math.round(slope / 90) * 90
  // A short line gives too rough a slope to act on.
  const least = Math.max(LEAST_SKEW, 30 / all.length)
  const level = Math.abs(slope - quarter) < least ? quarter : slope
  const upright = uprightness(letters, slope, letterSize)
  const turns = upright < -1 ? [180, 0] : [0, 180]
  if (Math.abs(upright) > 6) turns.pop()
  if (rough.agreement < 0.4) turns.push(90, 270)
  const angles = turns.map((turn) => Math.round(((720 + turn - level) % 360) * 100) / 100)
  return { angles, letterSize }
}

/** Which way the lines run, to within a few degrees, from where each letter's neighbour is. */
function direction(letters: Letter[]): { degrees: number; agreement: number } {
  let [x, y] = [0, 0]
  for (const { left, top, right, bottom, next } of letters) {
    const angle = Math.atan2(
      next.top + next.bottom - top - bottom,
      next.left + next.right - left - right,
    )
    // Doubled, so that left and right count as one direction.
    x += Math.cos(2 * angle)
    y += Math.sin(2 * angle)
  }
  const degrees = (Math.atan2(y, x) * 90) / Math.PI
  return { degrees, agreement: Math.hypot(x, y) / letters.length }
}

/** The slope along which the letters' heads and feet pile up in the sharpest rows. */
function refine(letters: Letter[], rough: number, letterSize: number): number {
  const sideways = Math.abs(rough) > 45
  const ends = letters.flatMap(({ left, top, right, bottom }) => {
    const [x, y] = [(left + right) / 2, (top + bottom) / 2]
    return sideways ? [left, y, right, y] : [x, top, x, bottom]
  })
  const row = Math.max(1, letterSize / 8)
  const reach = (1.5 * Math.max(...ends)) / row + 2
  const rows = new Float32Array(Math.ceil(2 * reach) + 2)
  const sharpness = (degrees: number): number => {
    const [sin, cos] = [Math.sin(radians(degrees)), Math.cos(radians(degrees))]
    rows.fill(0)
    for (let at = 0; at < ends.length; at += 2) {
      const place = ((ends[at + 1] as number) * cos - (ends[at] as number) * sin) / row + reach
      const whole = Math.floor(place)
      const part = place - whole
      // Spread over three rows, so that where the rows happen to begin hardly matters.
      rows[whole - 1] = (rows[whole - 1] as number) + (1 - part) ** 2 / 2
      rows[whole] = (rows[whole] as number) + 0.5 + part * (1 - part)
      rows[whole + 1] = (rows[whole + 1] as number) + part ** 2 / 2
    }
    let sum = 0
    for (let at = 0; at < rows.length; at++) sum += (rows[at] as number) ** 2
    return sum
  }
  const search = (around: number, step: number, steps: number): number => {
    const tried = Array.from({ length: 2 * steps + 1 }, (_, at) => around + (at - steps) * step)
    const scores = tried.map(sharpness)
    return tried[scores.indexOf(Math.max(...scores))] as number
  }
  return search(search(Math.round(rough), 0.25, 48), 0.05, 5)
}

/**
 * Latin letters share their feet more than their heads. In standard deviations: above zero for a page
 * that is the right way up once it is level, and near zero for capitals and figures.
 */
function uprightness(letters: Letter[], slope: number, letterSize: number): number {
  const [sin, cos] = [Math.sin(radians(slope)), Math.cos(radians(slope))]
  const span = (mark: Mark): [head: number, foot: number] => {
    let [head, foot] = [Infinity, -Infinity]
    eachStroke(mark, (y, start, end) => {
      head = Math.min(head, y * cos - start * sin, y * cos - end * sin)
      foot = Math.max(foot, y * cos - start * sin, y * cos - end * sin)
    })
    return [head, foot]
  }
  let [feet, heads] = [0, 0]
  for (const letter of letters) {
    const [mine, theirs] = [span(letter), span(letter.next)]
    const [head, foot] = [Math.abs(mine[0] - theirs[0]), Math.abs(mine[1] - theirs[1])]
    if (Math.abs(head - foot) < letterSize / 7) continue
    if (foot < head) feet++
    else heads++
  }
  return (feet - heads) / Math.sqrt(feet + heads || 1)
}
