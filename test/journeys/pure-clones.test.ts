import fc from 'fast-check'
import { expect, test } from 'vitest'
import { copyStep, differsOnlyInText, diffJourneys } from '../../src/journeys/rules/index.ts'
import { fork, is, journey, mail } from './pure-support.ts'

const [a, b, c, d] = ['a', 'b', 'c', 'd'].map((id) => mail(id))
const spa = mail('b', { body: 'Spa' })
const wait = (time) => ({ id: 'w', type: 'wait', for: time })
const changes = (before, after) =>
  diffJourneys(journey(before), journey(after)).steps.map((it) => `${it.stepId} ${it.change}`)
const copied = (source, clone, id) => copyStep(journey(source), journey(clone), id).steps

test('a diff names each step, field and rule that differs', () => {
  const dedupe = { mode: 'entity', entity: 'reservation', hours: 336 }
  const after = journey([spa], { trigger: { event: 'guest.checked_in', dedupe } })
  expect(diffJourneys(journey([b]), after)).toMatchObject({
    settings: [{ field: 'trigger.dedupe', before: { mode: 'window' }, after: dedupe }],
    steps: [{ stepId: 'b', fields: [{ field: 'body', before: 'Texto', after: 'Spa' }] }],
  })
  expect(changes([a, b], [c, a])).toEqual(['c added', 'b removed'])
  expect(changes([a, b, c, d], [b, c, d, a])).toEqual(['a moved'])
  expect(changes([fork('f', [b])], [fork('f', [spa])])).toEqual(['b changed'])
})

test('a name, a property or a spelled-out default is no difference', () => {
  const spelled = mail('a', { purpose: 'transactional', translations: {} })
  const clone = journey([spelled], { name: 'Otra', property: 'sierra', exit: {} })
  expect(diffJourneys(journey([a]), clone)).toEqual({ settings: [], steps: [] })
})

test.each([
  [true, [wait('4h'), spa]],
  [true, [wait('4h'), mail('b', { translations: { en: { subject: 'x', body: 'x' } } })]],
  [false, [wait('5h'), b]],
  [false, [b, wait('4h')]],
  [false, [wait('4h')]],
  [false, [wait('4h'), mail('b', { purpose: 'marketing' })]],
  [false, [wait('4h'), mail('b', { to: 'desk@marazul.example' })]],
  [false, [wait('4h'), { id: 'b', type: 'sms', body: 'Texto' }]],
])('two versions differ only in text: %s (%#)', (expected, steps) => {
  expect(differsOnlyInText(journey([wait('4h'), b]), journey(steps))).toBe(expected)
})

test('copying carries one edit, addition, move or removal, and leaves the rest', () => {
  const own = mail('a', { body: 'Sierra' })
  expect(copied([a, spa], [own, b, d], 'b')).toEqual([own, spa, d])
  expect(copied([a, c, b], [d, own], 'b')).toEqual([d, own, b])
  expect(copied([b, c, a], [own, b, c], 'a')).toEqual([b, c, a])
  expect(copied([a], [own, fork('f', [b, c])], 'b')).toEqual([own, fork('f', [c])])
  expect(copied([fork('f', [], [b])], [fork('f', [c])], 'b')).toEqual([fork('f', [c], [b])])
  expect(copied([spa], [fork('f', [b])], 'b')).toEqual([fork('f', [spa])])
})

test("copying a fork keeps the clone's own text in each branch, even when one is removed", () => {
  const branch = (tier, steps) => ({ when: [is('guest.attributes.tier', tier)], steps })
  const forked = (...branches) => [{ id: 'f', type: 'branch', branches }]
  const clone = forked(branch('gold', [a]), branch('silver', [spa]))
  expect(copied(forked(branch('plata', [b])), clone, 'f')).toEqual(forked(branch('plata', [spa])))
  const grown = forked(branch('new', [c]), branch('gold', [a]), branch('silver', [b]))
  expect(copied(grown, clone, 'f')).toEqual(forked(branch('new', [c]), ...clone[0].branches))
})

test('a step whose fork the clone lacks is refused, with what to copy first', () => {
  expect(() => copied([fork('f', [b])], [a], 'b')).toThrow('Copy "f" first')
})

test('a clone is edited: the original is untouched', () => {
  const [original, clone] = [journey([fork('f', [b])]), journey([a])]
  const before = structuredClone([original, clone])
  const edited = copyStep(original, clone, 'f').steps[0]
  edited.branches[0].steps[0].body = 'Spa'
  edited.branches[0].when[0].value = 'silver'
  expect([original, clone]).toEqual(before)
})

test('copying every listed change makes the clone equal to the source', () => {
  const layout = fc
    .tuple(fc.shuffledSubarray([a, spa, c, d, wait('1h')]), fc.nat(5), fc.nat(5))
    .map(([steps, from, count]) => {
      const inner = steps.splice(from, count)
      return journey(steps.toSpliced(from, 0, fork('f', inner.slice(1), inner.slice(0, 1))))
    })
  const promise = fc.property(layout, layout, (source, start) => {
    let clone = start
    for (const { stepId } of diffJourneys(start, source).steps) {
      clone = copyStep(source, clone, stepId)
    }
    expect(clone.steps).toEqual(source.steps)
  })
  fc.assert(promise, { seed: 5, numRuns: 500 })
})
