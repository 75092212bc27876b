import { type DateOrder, readDate } from '../stays/dates.ts'
import { type DecimalMark, decimalMarkOf } from '../stays/values.ts'
import type { Row } from './records.ts'

export interface DateExample {
  line: number
  text: string
  dmy: string | null
  mdy: string | null
}

/** What a whole column shows, whichever field it turns out to be. */
export interface ColumnSurvey {
  example?: string
  /** The first dates that can be read in only one order, and the first that can be in either. */
  dates: Record<DateOrder | 'either', DateExample[]>
  /** Whether it has text that is no date in figures. */
  hasOthers: boolean
  marks: DecimalMark[]
  /** Its first distinct values. */
  words: string[]
}

/** It holds guests' data, so it is kept beside the rows and deleted with them. */
export interface Survey {
  columns: string[]
  found: ColumnSurvey[]
  first: Row[]
  rows: number
  parts: number
}

const FIRST_ROWS = 8
const EXAMPLES = 3
const MOST_WORDS = 200
const IN_FIGURES = /^(\p{L}+[.,\s]+)?\d{1,2}[-/.\s]+\d{1,2}[-/.\s]+\d\d/u

export class Surveyor {
  readonly survey: Survey
  readonly #words: Set<string>[]

  constructor(columns: string[]) {
    const found = columns.map(() => ({
      ...{ dates: { dmy: [], mdy: [], either: [] } },
      ...{ hasOthers: false, marks: [], words: [] },
    }))
    this.survey = { columns, found, first: [], rows: 0, parts: 0 }
    this.#words = columns.map(() => new Set())
  }

  note(row: Row): void {
    if (this.survey.rows++ < FIRST_ROWS) this.survey.first.push(row)
    // The cells of a row that is too long are under the wrong names.
    if (row.cells?.slice(this.#words.length).some(Boolean)) return
    for (const [at, column] of this.survey.found.entries()) {
      const text = row.cells?.[at]
      const words = this.#words[at] as Set<string>
      if (!text || words.has(text)) continue
      column.example ??= text.slice(0, 80)
      if (words.size < MOST_WORDS && text.length <= 200) {
        // A copy, since a slice would keep its whole block of the file in memory.
        const word = structuredClone(text)
        words.add(word)
        column.words.push(word)
      }
      if (IN_FIGURES.test(text)) noteDate(column, row.line, text)
      else column.hasOthers = true
      const mark = decimalMarkOf(text)
      if (mark && !column.marks.includes(mark)) column.marks.push(mark)
    }
  }
}

function noteDate({ dates }: ColumnSurvey, line: number, text: string): void {
  const [first = 0, second = 0] = (text.match(/\d+/g) ?? []).map(Number)
  const examples = dates[first > 12 ? 'dmy' : second > 12 ? 'mdy' : 'either']
  if (examples.length === EXAMPLES) return
  const { dmy = null, mdy = null } = readDate(text)
  if (dmy !== mdy) examples.push({ line, text, dmy, mdy })
}
