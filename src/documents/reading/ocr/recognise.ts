import type { PageText, Word } from '../../model/page.ts'
import { PIXELS } from '../caps.ts'
import { longerSide, type Raster, resize, turn } from '../image/raster.ts'
import { type Inspection, inspect } from '../scan/inspect.ts'
import { findMarks } from '../scan/marks.ts'
import { postureOf } from '../scan/posture.ts'
import { tidy } from '../scan/tidy.ts'
import { inReadingOrder } from '../words.ts'
import { type Engine, parseWords, toPgm } from './tesseract.ts'

/** In pixels: letters smaller than the first are enlarged to the second. */
const [SMALL_LETTER, GOOD_LETTER] = [11, 18]
/** Shares of the letters that were read with confidence. */
const [READS_WELL, READS_AT_ALL] = [0.6, 0.25]

export async function recognise(picture: Raster, engine: Engine): Promise<PageText> {
  const unread = { aspect: picture.width / picture.height, angle: 0, words: [] }
  const seen = inspect(picture)
  if (seen.blank) return { state: 'blank', ...unread }
  const { angles, letterSize } = postureOf(seen.letters)
  let best: PageText | undefined
  for (const angle of angles) {
    const page = await prepare(picture, seen, angle, letterSize || longerSide(picture) / 100)
    const words = parseWords(await engine(toPgm(page)), page)
    if (!best || sureLetters(words) > sureLetters(best.words)) {
      best = { state: 'read', aspect: page.width / page.height, angle, words }
    }
    if (sureShare(best.words) >= READS_WELL) break
  }
  if (!best || sureShare(best.words) < READS_AT_ALL) return { state: 'unreadable', ...unread }
  return { ...best, words: inReadingOrder(best.words.filter((word) => !isDirt(word))) }
}

async function prepare(
  picture: Raster,
  { marks, inkLevel }: Inspection,
  angle: number,
  letterSize: number,
): Promise<Raster> {
  const side = longerSide(picture)
  const wanted = letterSize < SMALL_LETTER ? (side * GOOD_LETTER) / letterSize : side
  const pixels = Math.round(Math.min(wanted, PIXELS.side))
  const level = await turn(await resize(picture, pixels), angle)
  // The picture is needed as it is if another angle must be tried.
  const page = level === picture ? { ...picture, data: picture.data.slice() } : level
  const found = level === picture ? marks : findMarks(page, inkLevel)
  tidy(page, found, inkLevel, (letterSize * pixels) / side)
  return page
}

const lettersOf = ({ text }: Word): number => text.match(/[\p{L}\p{N}]/gu)?.length ?? 0

/** Any blot may be taken, with confidence, for one letter. */
const sureLetters = (words: Word[]): number =>
  words
    .filter((word) => word.confidence >= 0.7 && lettersOf(word) > 1)
    .reduce((sum, word) => sum + lettersOf(word), 0)

function sureShare(words: Word[]): number {
  const doubtful = words.filter((word) => word.confidence < 0.7)
  const sure = sureLetters(words)
  return sure / (sure + doubtful.reduce((sum, word) => sum + lettersOf(word), 0) || 1)
}

const isDirt = (word: Word): boolean =>
  word.confidence < 0.5 && !/[\p{L}\p{N}\p{Sc}#%]/u.test(word.text)
