import { checkName, checkText } from '../../core/options.ts'

/** Who did something to a run, task or effect, and why. Kept with the time. */
export interface Author {
  by?: string
  note?: string
}

const LONGEST_NOTE = 10_000

export function checkAuthor({ by, note }: Author): Author {
  return {
    by: by === undefined ? undefined : checkName('by', by),
    note: note === undefined || note === '' ? undefined : checkText('note', note, LONGEST_NOTE),
  }
}
