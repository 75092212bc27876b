import type { PageText, Word } from '../../model/page.ts'
import { PIXELS } from '../caps.ts'
import { longerSide, type Raster } from '../image/raster.ts'
import { inspect } from '../scan/inspect.ts'
import { level } from '../scan/level.ts'
import { findPhrases } from '../scan/phrases.ts'
import { postureOf } from '../scan/posture.ts'
import { compose } from '../scan/sheet.ts'
import { tidy } from '../scan/tidy.ts'
import { inReadingOrder, toBox } from '../words.ts'
import { type Engine, parseWords, toPgm } from './tesseract.ts'

/** In pixels: letters smaller than the first are enlarged to the second. */
const [SMALL_LETTER, GOOD_LETTER] = [11, 18]
/** Shares of the letters that were read with confidence. */
const [READS_WELL, READS_AT_ALL] = [0.6, 0.25]

export async function recognise(picture: Raster, engine: Engine): Promise<PageText> {
  const unread = { aspect: picture.width / picture.height, angle: 0, words: [] }
  const { blank, letters, inkLevel } = inspect(picture)
  if (blank) return { state: 'blank', ...unread }
  const side = longerSide(picture)
  const posture = postureOf(letters)
  const seenSize = posture.letterSize || side / 100
  const scale = seenSize < SMALL_LETTER ? Math.min(GOOD_LETTER / seenSize, PIXELS.side / side) : 1
  let best: PageText | undefined
  for (const angle of posture.angles) {
    const page = level(picture, angle, scale)
    const words = await readLevel(page, inkLevel, seenSize * scale, engine)
    if (!best || sureLetters(words) > sureLetters(best.words)) {
      best = { state: 'read', aspect: page.width / page.height, angle, words }
    }
    if (sureShare(best.words) >= READS_WELL) break
  }
  if (!best || sureShare(best.words) < READS_AT_ALL) return { state: 'unreadable', ...unread }
  return { ...best, words: inReadingOrder(best.words.filter((word) => !isDirt(word))) }
}

async function readLevel(
  page: Raster,
  inkLevel: number,
  letterSize: number,
  engine: Engine,
): Promise<Word[]> {
  const phrases = findPhrases(page, tidy(page, inkLevel, letterSize), letterSize)
  if (phrases.length === 0) return []
  const { image, locate } = compose(page, phrases, letterSize)
  return parseWords(await engine(toPgm(image)), (edges) => toBox(locate(edges), page))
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
