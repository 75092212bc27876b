import type { Box, Word } from '../model/page.ts'
import type { Size } from './image/raster.ts'

/** Without what no database or JSON reader takes: controls, NUL among them, and lone surrogates. */
export const cleanText = (text: string): string => text.replace(/[\p{Cc}\p{Cs}]/gu, '').normalize()

export const rounded = (value: number): number => Math.round(value * 1e4) / 1e4

export type Edges = [left: number, top: number, right: number, bottom: number]

/** The part that is on the page. */
export function toBox([left, top, right, bottom]: Edges, { width, height }: Size): Box {
  const share = (at: number, of: number): number => rounded(Math.min(1, Math.max(0, at / of)))
  const [x, y] = [share(left, width), share(top, height)]
  return [x, y, rounded(share(right, width) - x), rounded(share(bottom, height) - y)]
}

const middle = ({ box }: Word): number => box[1] + box[3] / 2

/** Line by line from the top, whatever order they were written or found in. */
export function inReadingOrder(words: Word[]): Word[] {
  const lines: Word[][] = []
  let leader: Word | undefined
  for (const word of words.toSorted((one, other) => middle(one) - middle(other))) {
    const reach = Math.min(leader?.box[3] ?? 0, word.box[3]) * 0.6
    if (leader && middle(word) - middle(leader) <= reach) lines.at(-1)?.push(word)
    else lines.push([word])
    // A dash or a comma says little about where its line is.
    if (lines.at(-1)?.length === 1 || word.box[3] > (leader?.box[3] ?? 0)) leader = word
  }
  return lines.flatMap((line) => line.sort((one, other) => one.box[0] - other.box[0]))
}
