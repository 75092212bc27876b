import { pathsOf, type Slot } from '../../model/tree.ts'
import type { Step } from '../../model/types.ts'

export type Part =
  | { kind: 'trigger' | 'end' }
  | { kind: 'step'; step: Step }
  | { kind: 'path'; fork: Step; path: string }
  /** `after` is the step before it. The first slot of a line has none. */
  | { kind: 'slot'; slot: Slot; after?: Step }

/** `x` is its middle and `y` its top. The main line runs down x = 0. */
export type Box = Part & { id: string; x: number; y: number; width: number; height: number }

export interface Link {
  from: Box
  to: Box
  /** Where it runs sideways, if its ends are in different columns. */
  bendY: number
}

export interface Layout {
  /** In reading order, which is also the keyboard's. */
  boxes: Box[]
  links: Link[]
  width: number
  height: number
}

const CARD_WIDTH = 288
const EMPTY_WIDTH = 152
const SMALL = 26
const GAP = 11
const BEND = 20
const GUTTER = 24

const sum = (numbers: number[]): number => numbers.reduce((total, each) => total + each, 0)
const bottomOf = (box: Box): number => box.y + box.height
const columnsOf = (step: Step): number[] =>
  pathsOf(step).map((path) => widthOf(path.steps) + GUTTER)

function widthOf(steps: Step[]): number {
  return Math.max(EMPTY_WIDTH, ...steps.map((step) => Math.max(CARD_WIDTH, sum(columnsOf(step)))))
}

/** Top to bottom. Each path of a fork has a column of its own, and they rejoin under the longest. */
export function layOut(steps: Step[], cardHeight: number): Layout {
  const card = { width: CARD_WIDTH, height: cardHeight }
  const trigger: Box = { kind: 'trigger', id: 'trigger', x: 0, y: 0, ...card }
  const boxes: Box[] = [trigger]
  const links: Link[] = []

  function below(above: Box[], box: Part & Pick<Box, 'id' | 'x' | 'width' | 'height'>): Box {
    const bends = box.kind === 'path' || above.length > 1
    const y = Math.max(...above.map(bottomOf)) + (bends ? 2 * BEND : GAP)
    const placed = { ...box, y }
    boxes.push(placed)
    for (const from of above) links.push({ from, to: placed, bendY: y - BEND })
    return placed
  }

  function fork(step: Step, top: Box): Box[] {
    const columns = columnsOf(step)
    const ends = pathsOf(step).map(({ key, steps }, index) => {
      const width = columns[index] ?? 0
      const x = top.x - sum(columns) / 2 + sum(columns.slice(0, index)) + width / 2
      const size = { width: Math.min(width - GUTTER, CARD_WIDTH), height: SMALL }
      const id = `path ${step.id} ${key}`
      const label = below([top], { kind: 'path', id, fork: step, path: key, x, ...size })
      return line(steps, label, { parent: step.id, path: key })
    })
    return ends.length > 0 ? ends : [top]
  }

  function line(steps: Step[], top: Box, where: Omit<Slot, 'index'>): Box {
    const { x } = top
    const slot = (above: Box[], index: number, after?: Step): Box => {
      const id = `after ${after ? `step ${after.id}` : top.id}`
      const size = { width: SMALL, height: SMALL }
      return below(above, { kind: 'slot', id, slot: { ...where, index }, after, x, ...size })
    }
    let last = slot([top], 0)
    for (const [index, step] of steps.entries()) {
      const box = below([last], { kind: 'step', id: `step ${step.id}`, step, x, ...card })
      last = slot(fork(step, box), index + 1, step)
    }
    return last
  }

  const last = line(steps, trigger, {})
  const end = below([last], { kind: 'end', id: 'end', x: 0, width: EMPTY_WIDTH, height: SMALL })
  return { boxes, links, width: Math.max(CARD_WIDTH, widthOf(steps)), height: bottomOf(end) }
}
