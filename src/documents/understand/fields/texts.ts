import { LIMITS } from '../../model/limits.ts'
import { after, sizeOf, wrapped } from '../layout/neighbours.ts'
import { excerpt } from '../layout/runs.ts'
import type { Cell, Run, Span } from '../layout/types.ts'
import type { Hit } from '../phrases.ts'
import { findValues } from '../values/find.ts'
import { captionness } from './caption.ts'
import { headsItems } from './items.ts'
import { scaled, weighed } from './lean.ts'
import { over } from './over.ts'
import { areaOf, beside, isClaimed, isFiller, isLabel, isShared, under } from './places.ts'
import { type Candidate, joined, type Sheet } from './sheet.ts'
import { codeIn, leadOf, untilNext } from './text-ends.ts'
import { type TextLabel, textLabel } from './text-label.ts'

const LINES = 4

/** How surely a code is what its text is there for. "12 High Street" also starts with one. */
function codeFit(code: string | undefined, text: string, inline: boolean): number {
  if (code === undefined)
    return /\d/.test(text) ? 0.6 : inline && /^\p{Lu}+$/u.test(text) ? 0.82 : 0.45
  if (code === text) return 1
  return inline || /^ \(/.test(text.slice(code.length)) ? 0.92 : 0.75
}

function dateIn(text: string, sheet: Sheet): Span | undefined {
  return findValues('date', text.slice(0, 60), sheet.setting).find(
    ({ doubt, start, end }) => doubt !== 'invalid' && /\D/.test(text.slice(start, end)),
  )
}

/** It stops before a date. */
function codeOf(text: string, sheet: Sheet): string | undefined {
  const start = dateIn(text, sheet)?.start ?? 0
  return (text[start - 1] === ' ' && codeIn(text.slice(0, start))) || codeIn(text)
}

function valueAt(run: Run, span: Span, label: TextLabel, sheet: Sheet): Candidate[] {
  const whole = run.text.slice(span.start, Math.min(span.end, span.start + LIMITS.value))
  const lead = leadOf(whole)
  const text = untilNext(whole.slice(lead), label.kind === 'address')
  if (!/[\p{L}\d]/u.test(text)) return []
  const inline = span.start > 0
  // After a label's colon, words that labels also use are still its value.
  let standing = 1 - captionness(text, sheet) * (inline && label.colon ? 0.1 : 0.7)
  const code = label.kind === 'code' ? codeOf(text, sheet) : undefined
  if (label.kind === 'code')
    standing *= codeFit(code, text, inline && (label.colon || code !== undefined))
  // "Invoice" is as often followed by its date.
  if (code && !label.numbered && dateIn(text, sheet)?.start === 0) standing *= 0.7
  const start = span.start + lead
  const seen = excerpt(run, { start, end: start + (code ?? text).length })
  const value = seen.text.slice(0, LIMITS.value).toWellFormed()
  // OCR tells an S from a 5 by its neighbours, and here they disagree.
  const confidence = seen.confidence < 1 && /[BIOSZ]\d|\d[BIOSZ]/.test(value) ? 0.93 : 1
  return [{ meaning: { value, confidence }, excerpt: seen, page: sheet.number, standing }]
}

/** It has no label of its own, in it or before it. */
function isUnlabelled(line: Cell, sheet: Sheet): boolean {
  return !isLabel(line, sheet) && !line.text.includes(':') && !isClaimed(line, sheet)
}

/** An address goes on over the lines that follow it closely, as does a name with a word or two on each. */
function withLines(cell: Cell, from: number, { kind }: TextLabel, sheet: Sheet): Run {
  const isOfName = (line: Cell): boolean =>
    from === 0 && line.words.length <= 3 && /^[\p{Lu} ]+$/u.test(line.text)
  const goesOn = (line: Cell): boolean =>
    kind === 'address' || (kind === 'name' && cell.words.length <= 2 && isOfName(line))
  if (!goesOn(cell)) return cell
  const lines = [cell]
  const { left } = excerpt(cell, {
    start: from + leadOf(cell.text.slice(from, from + 10)),
    end: from + 12,
  }).area
  let next = wrapped(sheet, { ...cell, left }, 1)
  while (next && lines.length < LINES && goesOn(next) && isUnlabelled(next, sheet)) {
    lines.push(next)
    next = wrapped(sheet, next, 1)
  }
  return lines.length === 1 ? cell : joined(lines)
}

function inCell(cell: Cell, start: number, label: TextLabel, sheet: Sheet): Candidate[] {
  const until = sheet.labels.next(cell, start)
  if (until < cell.text.length) return valueAt(cell, { start, end: until }, label, sheet)
  const run = withLines(cell, start, label, sheet)
  return valueAt(run, { start, end: run.text.length }, label, sheet)
}

function below(hit: Hit, label: TextLabel, sheet: Sheet): Candidate[] {
  const place = over(hit, sheet, label.kind === 'code') ?? under(hit, sheet)
  if (!place) return []
  const { cell } = place
  const fit = place.fit * (headsItems(hit, sheet) ? 0.7 : 1)
  if (!isShared(hit, cell, sheet)) return scaled(inCell(cell, 0, label, sheet), fit)
  // Close columns run together in one cell, which is cut where its headings start.
  const { left } = areaOf(hit)
  const limit = (after(sheet, hit.last)[0]?.left ?? Infinity) - sizeOf(sheet, cell)
  const words = cell.words.slice(0, 200)
  const start = cell.starts[words.findIndex((word) => word.right > left)] ?? 0
  const end = cell.starts[words.findIndex((word) => word.left > limit)] ?? cell.text.length
  return scaled(valueAt(cell, { start, end }, label, sheet), fit * 0.88)
}

/** The texts that a label may be pointing at. */
export function textValues(hit: Hit, sheet: Sheet): Candidate[] {
  const { last } = hit
  const label = textLabel(hit, sheet)
  if (label.fit === 0) return []
  if (/[\p{L}\d]/u.test(label.rest)) {
    const plainly = label.colon || label.kind === 'code'
    const prose = /^[ ,]*\p{Ll}/u.test(label.rest)
    return scaled(
      inCell(last, label.end, label, sheet),
      label.fit * (plainly ? 1 : prose ? 0.4 : 0.88),
    )
  }
  const closed = sheet.labels.next(last, hit.end) < last.text.length
  const next = closed ? undefined : beside(hit, sheet).find((cell) => !isFiller(cell, sheet))
  const right = next ? scaled(inCell(next, 0, label, sheet), 0.98) : []
  return scaled(weighed(hit, sheet, right, below(hit, label, sheet)), label.fit)
}
