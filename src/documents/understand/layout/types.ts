import type { Word } from '../../model/page.ts'

/** On the straightened page, in page heights both ways. */
export interface Area {
  left: number
  right: number
  top: number
  bottom: number
}

export interface Placed extends Area {
  word: Word
  /** As it is written, but no longer than a value may be. */
  written: string
  /** The same, in plain text. */
  text: string
  /** Its place in the reader's order. */
  order: number
}

/** Words read one after another. */
export interface Run {
  /** Their plain texts, a space apart. */
  text: string
  words: Placed[]
  /** Where each word starts in `text`. */
  starts: number[]
}

/** Words of one line with no more than a space between them. */
export interface Cell extends Run, Area {
  /** Its place in the layout's cells. */
  index: number
  rightToLeft: boolean
}

export interface Layout {
  /** From the top down, by their middles. */
  cells: Cell[]
  /** The height of ordinary text. */
  size: number
  /** The size of its type, by which distances are judged. */
  em: number
}

/** A part of a run's text. */
export interface Span {
  start: number
  end: number
}

export function heightOf(area: Area): number {
  return area.bottom - area.top
}

export function middleOf(area: Area): number {
  return (area.top + area.bottom) / 2
}

/** The share of the shorter one's height that they have in common. */
export function levelness(a: Area, b: Area): number {
  const shared = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top)
  return shared / Math.min(heightOf(a), heightOf(b))
}

/** The width that they have in common, or minus the gap between them. */
export function overlap(a: Area, b: Area): number {
  return Math.min(a.right, b.right) - Math.max(a.left, b.left)
}

export function around(areas: Area[]): Area {
  const all = { left: Infinity, right: -Infinity, top: Infinity, bottom: -Infinity }
  for (const area of areas) {
    all.left = Math.min(all.left, area.left)
    all.right = Math.max(all.right, area.right)
    all.top = Math.min(all.top, area.top)
    all.bottom = Math.max(all.bottom, area.bottom)
  }
  return all
}
