import type { Word } from '../../model/page.ts'
import type { Raster } from '../image/raster.ts'
import { inspect } from '../scan/inspect.ts'
import type { Survey } from './survey.ts'

/** A font that does not say which letters its glyphs are gives codes, symbols or shuffled letters. */
export function isGarbage(text: string): boolean {
  const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0
  const letters = count(/[\p{L}\p{N}\p{M}]/gu)
  const codes = count(/[^\P{Cc}\s]|[\p{Co}\p{Cn}\p{Cs}\uFFFD]/gu)
  // Not those that rules, leaders, masks and amounts are made of.
  const symbols = count(/[!"#&'()+;<>?@[\\\]^`{}~]/g)
  const long = count(/\b[a-z]{4,}\b/gi)
  const unspeakable = count(/\b[b-df-hj-np-tv-xz]{4,}\b/gi) - count(/\bx{4,}\b/gi)
  return (
    codes > letters / 2 ||
    (symbols > 10 && symbols > letters / 2) ||
    (unspeakable > 5 && unspeakable > long / 4)
  )
}

export const lettersIn = (words: Word[]): number =>
  words.reduce((sum, { text }) => sum + text.length, 0)

/** Whether there is more than a logo beside the words, so that it is worth drawing the page to see. */
export const mayHideText = (found: Survey, imageShare: number, words: Word[]): boolean =>
  imageShare > 0.1 || found.placements.length > 20 || found.outlines > 20 * lettersIn(words)

/** Whether the upright picture shows writing where there is no word. */
export function showsMore(picture: Raster, words: Word[]): boolean {
  const { width, height } = picture
  const taken = new Uint8Array(width * height)
  for (const { box } of words) {
    // Another program's OCR layer sits only roughly on its words.
    const slack = Math.min(box[2] * width, box[3] * height) / 2
    const left = Math.max(0, Math.round(box[0] * width - slack))
    const right = Math.min(width, Math.round((box[0] + box[2]) * width + slack))
    const bottom = Math.min(height, (box[1] + box[3]) * height + slack)
    for (let y = Math.max(0, Math.round(box[1] * height - slack)); y < bottom; y++) {
      taken.fill(1, y * width + left, y * width + right)
    }
  }
  const strays = inspect(picture).letters.filter(
    ({ left, top, right, bottom }) => !taken[((top + bottom) >> 1) * width + ((left + right) >> 1)],
  )
  return strays.length >= Math.max(5, lettersIn(words) * 0.15)
}
