import type { Raster } from '../image/raster.ts'
import { FAINT_INK, lettersAmong } from './inspect.ts'
import { type Area, fillOf, findMarks, heightOf, type Mark, widthOf } from './marks.ts'

/** Writing with white all around it: a cell, a label, a line, or lines that touch. */
export interface Phrase extends Area {
  /** With room for its accents and punctuation. */
  frame: Area
  letterSize: number
}

/** Cuts a level, tidy page apart, only ever through white. Specks between phrases are left behind. */
export function findPhrases(page: Raster, dark: Mark[], letterSize: number): Phrase[] {
  const within = (mark: Mark, least: number, most: number): boolean =>
    heightOf(mark) >= least * letterSize && heightOf(mark) < most * letterSize
  // Small print and grey labels are told from dirt by standing in rows.
  const faint = findMarks(page, FAINT_INK)
  const marks = [
    ...dark.filter((mark) => within(mark, 0.6, Infinity) && widthOf(mark) > letterSize / 10),
    ...lettersAmong(faint, page).filter((mark) => within(mark, 0.3, 4)),
    ...faint.filter(
      (mark) => within(mark, 0.6, 2) && fillOf(mark) > 0.25 && widthOf(mark) > letterSize / 2,
    ),
  ]
  const whole = { left: 0, top: 0, right: page.width, bottom: page.height }
  return marks.length > 0 ? cut(marks, whole, letterSize) : []
}

function cut(marks: Area[], room: Area, usual: number): Phrase[] {
  const heights = marks.map(heightOf).sort((one, other) => one - other)
  const letterSize = heights[heights.length >> 1] as number
  const size = Math.min(Math.max(letterSize, usual), 4 * usual)
  for (const [from, to, gap] of [
    ['top', 'bottom', 0],
    ['left', 'right', 2 * size],
  ] as const) {
    const groups = group(marks, from, to, gap)
    if (groups.length === 1) continue
    const areas = groups.map(around)
    return groups.flatMap((part, index) => {
      const between = {
        [from]: areas[index - 1]?.[to] ?? room[from],
        [to]: areas[index + 1]?.[from] ?? room[to],
      }
      return cut(part, { ...room, ...between }, usual)
    })
  }
  const area = around(marks)
  const frame = {
    left: Math.max(room.left, Math.round(area.left - size)),
    top: Math.max(room.top, Math.round(area.top - 0.5 * size)),
    right: Math.min(room.right, Math.round(area.right + size)),
    bottom: Math.min(room.bottom, Math.round(area.bottom + 0.3 * size)),
  }
  return [{ ...area, frame, letterSize }]
}

function group(marks: Area[], from: keyof Area, to: keyof Area, gap: number): Area[][] {
  const groups: Area[][] = []
  let end = -Infinity
  for (const mark of marks.sort((one, other) => one[from] - other[from])) {
    if (mark[from] > end + gap) groups.push([])
    groups.at(-1)?.push(mark)
    end = Math.max(end, mark[to])
  }
  return groups
}

export function around(areas: Area[]): Area {
  const all = { left: Infinity, top: Infinity, right: 0, bottom: 0 }
  for (const { left, top, right, bottom } of areas) {
    all.left = Math.min(all.left, left)
    all.top = Math.min(all.top, top)
    all.right = Math.max(all.right, right)
    all.bottom = Math.max(all.bottom, bottom)
  }
  return all
}
