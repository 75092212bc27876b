import type { RE2JS } from 're2js'
import { LIMITS } from '../../model/limits.ts'
import type { Field } from '../../model/pipeline.ts'
import { plain } from '../fold.ts'
import { linesOf } from '../layout/lines.ts'
import { excerpt, runOf, wordAt } from '../layout/runs.ts'
import type { Run, Span } from '../layout/types.ts'
import type { Hit } from '../phrases.ts'
import { INVALID } from '../values/found.ts'
import { fitOf, wordsBefore, wordsIn } from './caption.ts'
import { beside, isFiller, under } from './places.ts'
import { type Candidate, candidate, joined, type Sheet, valuesIn } from './sheet.ts'

/** Of one text. More say nothing new, and each search may read the text to its end. */
const MATCHES = 20

/** Patterns see the text as it is written, accents and all. */
const writings = new WeakMap<Run, { text: string; starts: number[] }>()

function writingOf(run: Run): { text: string; starts: number[] } {
  const known =
    writings.get(run) ?? runOf(run.words.map((one) => ({ ...one, text: one.word.text.trim() })))
  writings.set(run, known)
  return known
}

function matchesIn(run: Run, pattern: RE2JS, from = 0, length = Infinity): Span[] {
  const { text, starts } = writingOf(run)
  const word = wordAt(run.starts, from)
  const base = starts[word] ?? 0
  const part = text.slice(base, base + length)
  if (!pattern.test(part)) return []
  const toPlain = (offset: number): number => {
    const at = wordAt(starts, offset)
    return (run.starts[at] ?? 0) + plain(text.slice(starts[at], offset)).length
  }
  const spans: Span[] = []
  const matcher = pattern.matcher(part)
  for (let turn = 0; turn < MATCHES && matcher.find(); turn++) {
    const group = pattern.groupCount() > 0 && matcher.start(1) >= 0 ? 1 : 0
    const [start, end] = [toPlain(base + matcher.start(group)), toPlain(base + matcher.end(group))]
    if (start >= from && end > start && end - start <= LIMITS.value) spans.push({ start, end })
  }
  return spans
}

function toCandidate(
  sheet: Sheet,
  run: Run,
  span: Span,
  type: Field['type'],
  standing: number,
): Candidate {
  if (type !== 'text') {
    return candidate(
      sheet,
      run,
      valuesIn(type, run.text, span, sheet.setting)[0] ?? { ...INVALID, ...span },
      standing,
    )
  }
  const seen = excerpt(run, span)
  // A match that stops inside a word or a number may be a part of something else.
  const cut = [span.start, span.end].some((at) =>
    /^(?:\d\d|\p{L}\p{L})$/u.test(run.text.slice(Math.max(at - 1, 0), at + 1)),
  )
  return {
    meaning: { value: seen.text, confidence: 1 },
    excerpt: seen,
    page: sheet.number,
    standing: standing * (cut ? 0.75 : 1),
  }
}

const lines = new WeakMap<Sheet, Run[]>()

/** Within a cell if it can be, or else across the cells of a line. */
export function matchesOn(
  sheet: Sheet,
  pattern: RE2JS,
  type: Field['type'],
  standing: number,
): Candidate[] {
  const within = (runs: Run[]): Candidate[] =>
    runs.flatMap((run) =>
      matchesIn(run, pattern).map((span) => toCandidate(sheet, run, span, type, standing)),
    )
  const found = within(sheet.cells)
  if (found.length > 0) return found
  const wide =
    lines.get(sheet) ??
    linesOf(sheet)
      .filter((line) => line.length > 1)
      .map((line) => joined(line))
  lines.set(sheet, wide)
  return within(wide)
}

/** The first match after a label, or else under it. The pattern may take in the label too. */
export function matchesNear(
  hit: Hit,
  sheet: Sheet,
  pattern: RE2JS,
  type: Field['type'],
): Candidate[] {
  const { last, end } = hit
  const before = wordsBefore(hit, sheet)
  const fitTo = (to: number): number => {
    const extra = [...before, ...wordsIn(last.text.slice(end, Math.min(to, end + 80)), sheet)]
    const plainly = fitOf(
      extra.filter((word) => word !== 'no'),
      type,
    )
    // The pattern is evidence too, so an unknown word costs less.
    return plainly === 0 ? 0 : Math.max(plainly, 0.82)
  }
  const next = beside(hit, sheet).find((cell) => !isFiller(cell, sheet))
  const lower = under(hit, sheet)
  const own = joined([
    { ...last, words: last.words.slice(wordAt(last.starts, end - 1)).slice(0, 40) },
  ])
  const skip = end - (last.starts[wordAt(last.starts, end - 1)] ?? 0)
  const tail = runOf(own.words.slice(1))
  const places: [Run | undefined, number, number][] = [
    [own, skip, 1],
    [tail, 0, 1],
    [next, 0, 0.98],
    [lower?.cell, 0, lower?.fit ?? 0],
    [last.words.length < 40 ? joined(next ? [last, next] : [last]) : undefined, 0, 0.95],
  ]
  for (const [run, from, nearness] of places) {
    const [span] = run ? matchesIn(run, pattern, from, LIMITS.value) : []
    if (!run || !span) continue
    const to =
      run === own
        ? end + span.start - skip
        : run === tail
          ? end
          : nearness === 0.95
            ? end
            : Infinity
    return [toCandidate(sheet, run, span, type, nearness * fitTo(to))]
  }
  return []
}
