import type { PageText } from '../../model/page.ts'
import { tidy } from '../fold.ts'
import { layOut } from './cells.ts'
import { type Cell, type Layout, levelness } from './types.ts'

/** From the top down, each with its cells in reading order. */
export function linesOf({ cells }: Layout): Cell[][] {
  const lines: Cell[][] = []
  for (const cell of cells) {
    const line = lines.at(-1)
    if (line?.[0] && levelness(line[0], cell) > 0.5) line.push(cell)
    else lines.push([cell])
  }
  for (const line of lines) {
    line.sort((a, b) => a.left - b.left)
    if (line.filter((cell) => cell.rightToLeft).length * 2 >= line.length) line.reverse()
  }
  return lines
}

/** The page's lines in reading order, with a tab between columns. */
export function textOf(page: PageText): string {
  const written = (cell: Cell): string => tidy(cell.words.map(({ word }) => word.text).join(' '))
  return linesOf(layOut(page))
    .map((line) => line.map(written).join('\t'))
    .join('\n')
}
