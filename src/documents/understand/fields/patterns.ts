import type { RE2JS } from 're2js'
import { LIMITS } from '../../model/limits.ts'
import type { Field } from '../../model/pipeline.ts'
import { compilePattern } from '../../model/values.ts'
import { foldText, plain } from '../fold.ts'
import { linesOf } from '../layout/lines.ts'
import { excerpt, runOf, wordAt } from '../layout/runs.ts'
import type { Cell, Run, Span } from '../layout/types.ts'
import { keyOf } from '../phrase-tree.ts'
import type { Hit } from '../phrases.ts'
import { INVALID } from '../values/found.ts'
import { captionness, fitOf, wordsBefore, wordsIn } from './caption.ts'
import { weighed } from './lean.ts'
import { beside, isFiller, under } from './places.ts'
import { type Candidate, candidate, joined, type Sheet, valuesIn } from './sheet.ts'

/** More seldom say anything new, and each search may read its text to the end. */
const MATCHES = 100
/** Words after a label. */
const NEAR = 40

/** Patterns see the text as it is written, accents and all. */
const writings = new WeakMap<Run, { text: string; starts: number[] }>()

function writingOf(run: Run): { text: string; starts: number[] } {
  const known = writings.get(run)
  if (known) return known
  const writing = runOf(run.words.map((one) => ({ ...one, text: one.written })))
  writings.set(run, writing)
  return writing
}

function matchesIn(run: Run, pattern: RE2JS, from = 0): Span[] {
  const { text, starts } = writingOf(run)
  if (!pattern.test(text)) return []
  const toPlain = (offset: number): number => {
    const at = wordAt(starts, offset)
    return (run.starts[at] ?? 0) + plain(text.slice(starts[at], offset)).length
  }
  const spans: Span[] = []
  const matcher = pattern.matcher(text)
  for (let turn = 0; turn < MATCHES && matcher.find(); turn++) {
    const group = pattern.groupCount() > 0 && matcher.start(1) >= 0 ? 1 : 0
    const [start, end] = [toPlain(matcher.start(group)), toPlain(matcher.end(group))]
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

interface Spread {
  /** The lines of several cells. */
  lines: Run[]
  /** Those and every cell, a line each. */
  text: string
}

const spreads = new WeakMap<Sheet, Spread>()

function spreadOf(sheet: Sheet): Spread {
  const known = spreads.get(sheet)
  if (known) return known
  const lines = linesOf(sheet)
    .filter((line) => line.length > 1)
    .map((line) => joined(line))
  const spread = {
    lines,
    text: [...sheet.cells, ...lines].map((run) => writingOf(run).text).join('\n'),
  }
  spreads.set(sheet, spread)
  return spread
}

/** Within a cell if it can be, or else across the cells of a line. */
export function matchesOn(
  sheets: Sheet[],
  source: string,
  type: Field['type'],
  standing: number,
): Candidate[] {
  const pattern = compilePattern(source)
  // One search of a whole page rules most pages out, unless the pattern holds to a text's very ends.
  const anywhere = /\\[Az]/.test(source) ? undefined : compilePattern(`(?m)${source}`)
  const all: Candidate[] = []
  for (const sheet of sheets) {
    const { lines, text } = spreadOf(sheet)
    if (anywhere?.test(text) === false) continue
    const before = all.length
    for (const runs of [sheet.cells, lines]) {
      for (const run of all.length > before ? [] : runs) {
        if (all.length >= MATCHES) return all
        all.push(
          ...matchesIn(run, pattern).map((span) => toCandidate(sheet, run, span, type, standing)),
        )
      }
    }
  }
  return all
}

/** The words of a cell from the one at an offset, up to the next label. */
function wordsFrom(cell: Cell, offset: number, until = cell.text.length): Run {
  const first = wordAt(cell.starts, offset)
  return runOf(cell.words.slice(first, Math.min(first + NEAR, wordAt(cell.starts, until - 1) + 1)))
}

/** A loose pattern matches the next label as well. One that spells the word out wants it. */
function isCaption(run: Run, { start, end }: Span, pattern: RE2JS, sheet: Sheet): boolean {
  const text = run.text.slice(start, end)
  if (/\d/.test(text) || foldText(pattern.pattern()).includes(foldText(text))) return false
  return /^[\p{L}.]* ?:/u.test(run.text.slice(end, end + 20)) || captionness(text, sheet) > 0.5
}

/** The first match after a label, or else under it. The pattern may take in the label too. */
export function matchesNear(
  hit: Hit,
  sheet: Sheet,
  pattern: RE2JS,
  type: Field['type'],
): Candidate[] {
  const { last, start, end } = hit
  const rest = last.text.slice(end, end + 80)
  const extra = [
    ...wordsBefore(hit, sheet),
    ...wordsIn(/^[^\d:]*(?::|$)/.exec(rest)?.[0] ?? '', sheet),
  ]
  const words = fitOf(
    extra.filter((word) => word !== 'no'),
    type,
  )
  if (words === 0) return []
  const first = (run: Run | undefined, nearness: number, from = 0): Candidate | undefined => {
    const [span] = run ? matchesIn(run, pattern, from) : []
    if (!run || !span || isCaption(run, span, pattern, sheet)) return undefined
    // The pattern is evidence too, so an unknown word costs less.
    return toCandidate(sheet, run, span, type, nearness * Math.max(words, 0.85))
  }
  const until = sheet.labels.next(last, end)
  const own = wordsFrom(last, end - 1, until)
  const free = (cell: Cell | undefined): Run | undefined =>
    cell && !sheet.labels.has(cell) && !/^[^\d:]{2,40}:(?: |$)/.test(cell.text)
      ? wordsFrom(cell, 0, sheet.labels.next(cell, 0))
      : undefined
  const next =
    until < last.text.length
      ? undefined
      : free(beside(hit, sheet).find((cell) => !isFiller(cell, sheet)))
  const lower = under(hit, sheet)
  const within =
    first(own, 1, end - (last.starts[wordAt(last.starts, end - 1)] ?? 0)) ??
    first(runOf(own.words.slice(1)), 1)
  if (within) return [within]
  const right = first(next, 0.98)
  const below = first(free(lower?.cell), lower?.fit ?? 0)
  if (right || below) return weighed(hit, sheet, right ? [right] : [], below ? [below] : [])
  const label = wordsFrom(last, hit.first === last ? start : 0, until)
  const line = first(joined([label, ...(next ? [next] : [])]), 0.95)
  // The label alone is not its own value.
  return line && keyOf(line.excerpt.text) !== hit.key ? [line] : []
}
