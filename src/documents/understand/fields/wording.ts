import { lower, plain } from '../fold.ts'
import { wrapped } from '../layout/neighbours.ts'
import { excerpt, runOf } from '../layout/runs.ts'
import type { Cell, Run, Span } from '../layout/types.ts'
import { type Candidate, joined, type Sheet } from './sheet.ts'

const PUNCTUATION = /[^\p{L}\p{M}\d]+/gu

function bare(text: string): string {
  return lower(text).replace(PUNCTUATION, '')
}

/** Lines that follow one another in a column. */
function blocksOf(sheet: Sheet): Run[] {
  const taken = new Set<Cell>()
  return sheet.cells.flatMap((first) => {
    const block: Cell[] = []
    let cell: Cell | undefined = first
    while (cell && !taken.has(cell)) {
      taken.add(cell)
      block.push(cell)
      cell = wrapped(sheet, cell, 1)
    }
    return block.length > 1 ? [joined(block)] : []
  })
}

/** Where the text is, as whole words, given that the run's `letters` hold it. */
function spanOf(run: Run, letters: string, wanted: string): Span | undefined {
  const places: number[] = []
  for (const { 0: word, index } of run.text.matchAll(/[\p{L}\p{M}\d]+/gu)) {
    for (let at = 0; at < word.length; at++) places.push(index + at)
  }
  const cuts = (edge: number): boolean =>
    /^[a-z\d]{2}$/i.test(run.text.slice(Math.max(edge - 1, 0), edge + 1))
  for (let at = letters.indexOf(wanted); at >= 0; at = letters.indexOf(wanted, at + 1)) {
    const [start, end] = [places[at] ?? 0, (places[at + wanted.length - 1] ?? 0) + 1]
    if (!cuts(start) && !cuts(end)) return { start, end }
  }
  return undefined
}

/** Finds a text on a page, whatever its accents, case, spacing and punctuation. */
export function wordingFinder(sheet: Sheet): (value: string) => Candidate[] {
  const inOrder = runOf(sheet.cells.flatMap((cell) => cell.words).sort((a, b) => a.order - b.order))
  const runs = [inOrder, ...blocksOf(sheet)].map((run) => ({ run, letters: bare(run.text) }))
  return (value) => {
    const wanted = bare(plain(value))
    for (const { run, letters } of wanted === '' ? [] : runs) {
      const span = letters.includes(wanted) && spanOf(run, letters, wanted)
      if (span)
        return [
          {
            meaning: { value, confidence: 1 },
            excerpt: excerpt(run, span),
            page: sheet.number,
            standing: 1,
          },
        ]
    }
    return []
  }
}
