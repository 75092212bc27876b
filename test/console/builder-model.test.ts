import { expect, it } from 'vitest'
import { changesBetween } from '../../console/src/features/journeys/builder/model/changes.ts'
import {
  blankStep,
  duplicateStep,
  moveStep,
  STEP_TYPES,
} from '../../console/src/features/journeys/builder/model/edits.ts'
import {
  record,
  startHistory,
  undo,
} from '../../console/src/features/journeys/builder/model/history.ts'
import { layOut } from '../../console/src/features/journeys/builder/model/layout.ts'
import { allSteps, findStep } from '../../console/src/features/journeys/model/tree.ts'
import { LIMITS } from '../../console/src/features/journeys/model/types.ts'
import { LIMITS as SERVER_LIMITS, stepSchema } from '../../src/journeys/model/index.ts'

const wait = (id) => ({ id, type: 'wait', for: '1h' })
const inner = {
  id: 'inner',
  type: 'waitForEvent',
  event: 'e',
  timeout: '1d',
  onEvent: [wait('c')],
  onTimeout: [wait('d')],
}
const fork = { id: 'fork', type: 'branch', branches: [{ when: [], steps: [wait('b'), inner] }] }
const steps = [wait('a'), fork, wait('z')]
const ids = (list) =>
  allSteps(list)
    .map(({ id }) => id)
    .join(' ')

it('starts every kind of step as something that the server will save, within its limits', () => {
  for (const type of STEP_TYPES) expect(stepSchema.parse(blankStep(type, 's')).type).toBe(type)
  const { name: _, ...shared } = LIMITS
  expect(SERVER_LIMITS).toMatchObject(shared)
})

it('lays out nested branches with nothing overlapping, and rejoins them on the main line', () => {
  const { boxes, links } = layOut(steps, 72)
  const overlap = (a, b) =>
    Math.abs(a.x - b.x) < (a.width + b.width) / 2 && a.y < b.y + b.height && b.y < a.y + a.height
  expect(boxes.filter((a) => boxes.some((b) => a !== b && overlap(a, b)))).toEqual([])
  expect(links.filter(({ from, to }) => from.y + from.height >= to.y)).toEqual([])
  const joins = links.filter(({ to }) => to.after === fork)
  expect(joins.map(({ to }) => to.x)).toEqual([0, 0])
})

it('moves a step to any slot, but never into itself', () => {
  expect(ids(moveStep(steps, 'a', { index: 2 }))).toBe('fork b inner c d a z')
  const moved = moveStep(steps, 'z', { parent: 'fork', path: 'otherwise', index: 0 })
  expect(findStep(moved, 'fork').otherwise).toEqual([wait('z')])
  expect(moveStep(steps, 'fork', { parent: 'inner', path: 'onEvent', index: 0 })).toBe(steps)
})

it('gives every step inside a duplicate an id of its own', () => {
  let count = 0
  expect(ids(duplicateStep(steps, 'inner', () => `n${++count}`))).toBe(
    'a fork b inner c d n1 n2 n3 z',
  )
})

it('undoes typing a word at a time, not a letter at a time', () => {
  const typed = [
    ['H', 0],
    ['Hi', 200],
    ['Hi!', 5000],
  ].reduce(
    (history, [text, atMs]) => record(history, text, { field: 'subject', atMs }),
    startHistory(''),
  )
  expect([undo(typed).present, undo(undo(typed)).present]).toEqual(['Hi', ''])
})

it('lists a change inside a branch once, and no step as moved for a new neighbour', () => {
  const before = { name: 'J', trigger: { event: 'e' }, steps }
  const edited = { ...fork, branches: [{ steps: [{ ...wait('b'), for: '2h' }, inner], when: [] }] }
  const after = { ...before, steps: [wait('new'), wait('a'), edited] }
  const changes = changesBetween(before, after).map(({ kind, step }) => `${kind} ${step.id}`)
  expect(changes).toEqual(['added new', 'edited b', 'removed z'])
})
