import { diffArrays } from 'diff'

export interface Piece {
  text: string
  side?: 'ours' | 'theirs'
}

/** Characters kept beside a change. */
const CONTEXT = 70
/** Past this many edits two texts are shown whole: they have little in common, and it takes long. */
const MOST_EDITS = 400
/** The least share of the shorter text that two must have in common to be shown as one. */
const LEAST_SHARED = 0.4

/** A template's tag is one word, however many spaces it holds. */
const wordsOf = (text: string): string[] =>
  text.match(/\{[{%][^{}]{0,300}[}%]\}|[\p{L}\p{M}\d]+|\s+|./gu) ?? []

const letters = (text: string): number => text.replace(/\s/g, '').length

/** Both texts as one, with long stretches that they share cut short. */
export function textDifference(ours: string, theirs: string): Piece[] {
  const changes = diffArrays(wordsOf(ours), wordsOf(theirs), { maxEditLength: MOST_EDITS })?.map(
    (change) => ({ ...change, value: change.value.join('') }),
  )
  const shared = changes
    ?.map(({ value, added, removed }) => (added || removed ? '' : value))
    .join('')
  if (!changes || letters(shared ?? '') < LEAST_SHARED * Math.min(letters(ours), letters(theirs)))
    return [{ text: ours, side: 'ours' }, { text: '\n\n' }, { text: theirs, side: 'theirs' }]
  const pieces: Piece[] = []
  let run = { ours: '', theirs: '' }
  const endRun = (): void => {
    for (const side of ['ours', 'theirs'] as const)
      if (run[side]) pieces.push({ text: run[side], side })
    run = { ours: '', theirs: '' }
  }
  for (const [at, { value, added, removed }] of changes.entries()) {
    const [isFirst, isLast] = [at === 0, at === changes.length - 1]
    // A space between two changed words joins them, so that a new phrase reads as one.
    const joins = value === ' ' && !isFirst && !isLast
    if (removed || (joins && !added)) run.ours += value
    if (added || (joins && !removed)) run.theirs += value
    if (added || removed || joins) continue
    endRun()
    const head = isFirst ? '' : value.slice(0, CONTEXT).replace(/\S*$/, '')
    const tail = isLast ? '' : value.slice(-CONTEXT).replace(/^\S*/, '')
    pieces.push({ text: value.length > CONTEXT * 2.5 ? `${head}[…]${tail}` : value })
  }
  endRun()
  return pieces
}
