import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { answersTo } from '../../../src/documents/dossiers/answers.ts'
import { checklistOf, missingOf } from '../../../src/documents/dossiers/checklist.ts'
import { DossierType } from '../../../src/documents/dossiers/dossier-type.ts'
import { judge } from '../../../src/documents/dossiers/verdict.ts'

const holds = (...given) => fc.assert(fc.property(...given), { seed: 2027, numRuns: 400 })

const TYPES = ['a', 'b', 'c', 'd']
const aType = fc.constantFrom(...TYPES)
const placed = (type, at) => ({ document: 'one', version: 1, section: String(at + 1), type })

/** The most places that can be filled, by trying every way. */
function best([type, ...rest], places) {
  if (type === undefined) return 0
  const ways = places.map((types, at) =>
    types.includes(type) ? 1 + best(rest, places.toSpliced(at, 1)) : 0,
  )
  return Math.max(best(rest, places), ...ways)
}

describe('A checklist', () => {
  it('uses a section once, and meets as many requirements as any arrangement could', () => {
    const requirement = fc.record({
      anyOf: fc.subarray(TYPES, { minLength: 1, maxLength: 3 }),
      count: fc.integer({ min: 1, max: 2 }),
    })
    const some = (what, maxLength) => fc.array(what, { minLength: 2, maxLength })
    holds(some(requirement, 4), some(aType, 5), (requires, types) => {
      const checklist = checklistOf(requires, types.map(placed))
      const used = checklist.flatMap(({ found }) => found.map(({ section }) => section))
      expect(new Set(used).size).toBe(used.length)
      for (const { anyOf, count, found } of checklist) {
        expect(found.filter(({ type }) => anyOf.includes(type)).slice(0, count)).toEqual(found)
      }
      const places = requires.flatMap(({ anyOf, count }) => Array(count).fill(anyOf))
      expect(used.length).toBe(best(types, places))
    })
  })

  it('leaves missing what is easiest to provide', () => {
    const requires = [
      { anyOf: ['bill', 'statement'], count: 1 },
      { type: 'statement', count: 1 },
    ]
    expect(missingOf(checklistOf(requires, ['statement'].map(placed)), [])).toEqual([requires[0]])
  })
})

describe('Any verdict', () => {
  const field = aType.map((type) => `${type}.x`)
  const rule = fc
    .tuple(
      fc.oneof(
        fc.record({ check: fc.constant('present'), field }),
        fc.record({
          ...{ check: fc.constant('range'), min: fc.constant(500), field },
          documents: fc.constantFrom('all', 'any'),
        }),
        fc.record({ check: fc.constant('equal'), fields: fc.tuple(field, field) }),
      ),
      fc.record({
        weight: fc.integer({ min: 0, max: 5 }),
        knockOut: fc.constantFrom(true, false, false),
      }),
    )
    .map(([check, weighting]) => ({ ...check, ...weighting }))
  const types = fc
    .array(rule, { minLength: 1, maxLength: 4 })
    .map((rules) =>
      DossierType.parse({ rules: rules.map((one, at) => ({ id: `r${at}`, ...one })) }),
    )
  const VALUES = ['123.45', '987.65']
  const value = fc.record({
    value: fc.constantFrom(...VALUES, null),
    doubt: fc.constantFrom('unclear', undefined, undefined, undefined),
  })
  const exhibits = fc
    .array(fc.tuple(aType, value), { maxLength: 6 })
    .map((all) => all.map(([type, x], at) => ({ ...placed(type, at), fields: { x } })))
  const judged = (type, exhibits) => judge(type, { exhibits, missing: [], today: '2027-03-01' })

  it('is the same in whatever order the documents came, and quotes no value', () => {
    holds(types, exhibits, (type, given) => {
      const judgement = judged(type, given)
      const { verdict, score } = judgement
      expect(judged(type, given.toReversed())).toMatchObject({ verdict, score })
      expect(JSON.stringify(judgement)).not.toMatch(/123\.45|987\.65/)
    })
  })

  it('that needs no person stands whatever the doubtful values turn out to be', () => {
    const truths = fc.array(fc.constantFrom(...VALUES, null), { minLength: 6, maxLength: 6 })
    holds(types, exhibits, truths, (type, given, truth) => {
      const { verdict } = judged(type, given)
      fc.pre(verdict !== 'review')
      const settled = given.map((exhibit, at) =>
        exhibit.fields.x.doubt ? { ...exhibit, fields: { x: { value: truth[at] } } } : exhibit,
      )
      expect(judged(type, settled).verdict).toBe(verdict)
    })
  })
})

describe('A request', () => {
  const asked = (id, more = {}) => ({ id, type: 'slip', version: 1, document: null, ...more })
  const held = (document, types, arrival, request = null) => ({
    ...{ document, types, request, arrivals: { [types[0]]: arrival } },
  })
  const answers = (requests, filed) => Object.fromEntries(answersTo(requests, filed))

  it('is not fulfilled by what was there before it, nor by another type', () => {
    expect(answers([asked('r')], [held('old', ['slip'], 1), held('id', ['id'], 2)])).toEqual({})
  })

  it('takes one section, so that two need two', () => {
    const two = [asked('r'), asked('s')]
    expect(answers(two, [held('one', ['slip'], 2)])).toEqual({ r: 'one' })
    expect(answers(two, [held('both', ['slip', 'slip'], 2)])).toEqual({ r: 'both', s: 'both' })
  })

  it('gets the document that was uploaded for it, before an older request does', () => {
    expect(answers([asked('r'), asked('s')], [held('one', ['slip'], 2, 's')])).toEqual({ s: 'one' })
  })

  it('keeps its document when an older request loses its own', () => {
    const requests = [asked('r', { document: 'gone' }), asked('s', { document: 'one' })]
    expect(answers(requests, [held('one', ['slip'], 3)])).toEqual({ s: 'one' })
  })
})
