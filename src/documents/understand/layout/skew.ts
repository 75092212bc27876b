import { type Area, middleOf } from './types.ts'

/** About two degrees. Readers take out anything more. */
const STEEPEST = 0.036
const STEP = 0.001
const SAMPLE = 1500

/** How far the lines fall for each unit across. */
export function slopeOf(words: Area[], size: number): number {
  const sample = words.slice(0, SAMPLE)
  if (isLevel(sample, size)) return 0
  let best = { slope: 0, sharpness: sharpness(sample, 0, size) * 1.02 }
  for (let step = STEP; step <= STEEPEST; step += STEP) {
    for (const slope of [step, -step]) {
      const tried = sharpness(sample, slope, size)
      if (tried > best.sharpness) best = { slope, sharpness: tried }
    }
  }
  return best.slope
}

/** A text layer's neighbours are exactly level, which spares the search and its mistakes. */
function isLevel(words: Area[], size: number): boolean {
  let level = 0
  let pairs = 0
  words.forEach((word, index) => {
    const next = words[index + 1]
    if (!next || next.left <= word.left || next.left - word.right > size) return
    const fall = Math.abs(middleOf(next) - middleOf(word))
    if (fall > size / 2) return
    pairs++
    if (fall < size / 1000) level++
  })
  return level >= pairs * 0.8
}

/** Highest where the words, seen along the slope, pile up in the fewest lines. */
function sharpness(words: Area[], slope: number, size: number): number {
  const band = Math.max(size / 6, 0.001)
  const piles = new Float32Array(Math.ceil(1.4 / band) + 8)
  for (const word of words) {
    const at = (middleOf(word) - (slope * (word.left + word.right)) / 2 + 0.2) / band
    for (let pile = Math.ceil(at - 3); pile < at + 3; pile++) {
      piles[pile] = (piles[pile] ?? 0) + 3 - Math.abs(pile - at)
    }
  }
  return piles.reduce((sum, pile) => sum + pile * pile, 0)
}
