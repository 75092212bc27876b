import { describe, expect, it } from 'vitest'
import { dayIn } from '../../../src/documents/dossiers/checks.ts'
import { DossierType } from '../../../src/documents/dossiers/dossier-type.ts'
import { judge } from '../../../src/documents/dossiers/verdict.ts'

const TODAY = '2027-03-01'
const SIGNED = { by: 'clerk', at: '2027-03-01T00:00:00Z' }
const doubtful = (value) => ({ value, confidence: 0.5, doubt: 'unclear' })

const section = (type, fields, number = 1) => ({
  ...{ document: 'a-document', version: 1, section: String(number), type },
  fields: Object.fromEntries(
    Object.entries(fields).map(([id, field]) => [
      id,
      typeof field === 'string' ? { value: field, confidence: 1 } : field,
    ]),
  ),
})

const judged = (type, exhibits, missing = []) =>
  judge(DossierType.parse(type), { exhibits, missing, today: TODAY })

/** What one rule makes of an invoice for each value. */
function reasonFor(rule, ...values) {
  const field = rule.check === 'equal' ? { fields: ['invoice.x'] } : { field: 'invoice.x' }
  const exhibits = values.map((x, at) => section('invoice', x === undefined ? {} : { x }, at + 1))
  return judged({ rules: [{ id: 'rule', ...field, ...rule }] }, exhibits).reasons[0]
}

describe('A rule', () => {
  const pesos = { check: 'range', min: 100, currency: 'MXN' }
  it.each([
    [{ check: 'present' }, '0', 'passed'],
    [{ check: 'present' }, undefined, 'missing'],
    [{ check: 'present' }, ' ', 'missing'],
    [{ check: 'present' }, doubtful('A-1'), 'doubtful_value'],
    [{ check: 'present' }, doubtful(null), 'doubtful_value'],
    [{ check: 'present' }, { ...doubtful('A-1'), accepted: SIGNED }, 'passed'],
    [{ check: 'present' }, { ...doubtful('A-1'), corrected: SIGNED }, 'passed'],
    [{ check: 'present' }, { ...doubtful(null), accepted: SIGNED }, 'doubtful_value'],
    [{ check: 'present' }, { value: null, confidence: 0, accepted: SIGNED }, 'missing'],
    [{ check: 'matches', pattern: 'a-\\d+' }, 'No. A-17', 'passed'],
    [{ check: 'matches', pattern: '^a-\\d+$' }, 'No. A-17', 'no_match'],
    [{ check: 'range', min: 0.1, max: 0.3 }, '0.30', 'passed'],
    [{ check: 'range', min: 0.1, max: 0.3 }, '0.1', 'passed'],
    [{ check: 'range', max: 0.3 }, '0.30000000000000001', 'too_high'],
    [{ check: 'range', min: '9007199254740993' }, '9007199254740992', 'too_low'],
    [{ check: 'range', min: 1e-7, max: 1e21 }, '1000000000000000000000', 'passed'],
    [{ check: 'range', min: 0 }, '-0.01', 'too_low'],
    [{ check: 'range', min: 0 }, '1e3', 'not_a_number'],
    [pesos, { value: '100.00', currency: 'MXN', confidence: 1 }, 'passed'],
    [pesos, { value: '100.00', currency: 'USD', confidence: 1 }, 'wrong_currency'],
    [pesos, '100.00', 'unknown_currency'],
    [{ check: 'maxAge', days: 90 }, '2026-12-01', 'passed'],
    [{ check: 'maxAge', days: 90 }, '2026-11-30', 'too_old'],
    [{ check: 'maxAge', days: 0 }, '2027-03-02', 'passed'],
    [{ check: 'maxAge', days: 90 }, '2027-03-03', 'future_date'],
    [{ check: 'maxAge', days: 90 }, '2027-02-30', 'not_a_date'],
    [{ check: 'notExpired' }, TODAY, 'passed'],
    [{ check: 'notExpired' }, '2027-02-28', 'expired'],
    [{ check: 'notExpired' }, '2027', 'passed'],
    [{ check: 'notExpired' }, '2026', 'expired'],
    [{ check: 'notExpired' }, 'soon', 'not_a_date'],
  ])('%j finds that %j is %s', (rule, value, code) => {
    expect(reasonFor(rule, value).code).toBe(code)
  })

  it.each([
    ['PEÑA LÓPEZ, María José', 'Maria Jose Pena-Lopez', 'passed'],
    ['Aceros del Norte, S.A. de C.V.', 'ACEROS DEL NORTE SA DE CV', 'passed'],
    ["O'Brien", 'OBRIEN', 'passed'],
    ['1234.50', '1234.5', 'passed'],
    ['PELM-800101-AB1', 'pelm800101ab1', 'passed'],
    ['María Peña', 'Mario Peña', 'different'],
    ['María Peña', 'María Peña Peña', 'different'],
    ['2027-03-04', '2027-04-03', 'different'],
    ['-5', '5', 'different'],
    ['0123', '123', 'different'],
    ['Calle 5 #12', 'Calle 51 #2', 'different'],
    ['王伟', '王芳', 'different'],
    [{ value: '5', currency: 'MXN' }, { value: '5', currency: 'USD' }, 'different'],
    ['María Peña', undefined, 'missing'],
    ['María Peña', doubtful('Mario Peña'), 'doubtful_value'],
  ])('compares %j with %j: %s', (one, other, code) => {
    expect(reasonFor({ check: 'equal' }, one, other).code).toBe(code)
  })

  it('holds every document of its type to it, unless any will do', () => {
    const recent = { check: 'maxAge', days: 30 }
    expect(reasonFor(recent, TODAY, '2020-01-01')).toMatchObject({
      outcome: 'failed',
      message: 'invoice.x is more than 30 days old.',
      evidence: [
        { section: '2', field: 'x', code: 'too_old' },
        { section: '1', field: 'x', code: 'passed' },
      ],
    })
    const any = { ...recent, documents: 'any' }
    expect(reasonFor(any, '2020-01-01', TODAY).outcome).toBe('passed')
    expect(reasonFor(any, '2020-01-01', '2021-01-01').outcome).toBe('failed')
  })

  it('is skipped with no document to read, or only one value to compare', () => {
    expect(reasonFor({ check: 'present' })).toMatchObject({ outcome: 'skipped', evidence: [] })
    expect(reasonFor({ check: 'equal' }, 'Ana').code).toBe('nothing_to_compare')
  })

  it('keeps the evidence that decided it, out of any amount', () => {
    const { evidence } = reasonFor({ check: 'present' }, ...Array(300).fill('here'), undefined)
    expect([evidence.length, evidence[0].section]).toEqual([20, '301'])
  })

  it("takes today from its type's time zone", () => {
    const now = new Date('2027-03-01T03:00Z')
    expect([dayIn(undefined, now), dayIn('America/Mexico_City', now)]).toEqual([
      TODAY,
      '2027-02-28',
    ])
  })
})

describe('A verdict', () => {
  const needs = (id, more = {}) => ({ id, check: 'present', field: `invoice.${id}`, ...more })
  const invoice = section('invoice', { good: 'yes', fine: 'yes', unsure: doubtful('yes') })
  const lacking = [{ type: 'id', count: 1 }]

  it.each([
    [85, 15, 'approved'],
    [84, 16, 'review'],
    [40, 60, 'review'],
    [39, 61, 'rejected'],
  ])('with %d passed and %d failed is %s', (passed, failed, verdict) => {
    const rules = [needs('good', { weight: passed }), needs('bad', { weight: failed })]
    expect(judged({ rules }, [invoice])).toMatchObject({ verdict, score: passed / 100 })
  })

  it('reaches a band that its weights reach on paper', () => {
    const rules = Object.entries({ good: 0.1, fine: 0.7, bad: 0.2 }).map(([id, weight]) =>
      needs(id, { weight }),
    )
    const bands = { approve: 0.8, reject: 0.1 }
    expect(judged({ rules, bands }, [invoice]).verdict).toBe('approved')
  })

  it('rejects on a knock-out, whatever the score, the doubts and what is missing', () => {
    const rules = [needs('good', { weight: 99 }), needs('unsure'), needs('bad', { knockOut: true })]
    expect(judged({ rules }, [invoice], lacking)).toMatchObject({
      ...{ verdict: 'rejected', basis: 'knock_out', complete: false },
    })
  })

  it('is null while documents are missing, even those that a knock-out reads', () => {
    const rules = [needs('good'), { ...needs('bad', { knockOut: true }), field: 'id.name' }]
    expect(judged({ rules }, [invoice], lacking)).toMatchObject({ verdict: null, score: 1 })
  })

  it.each([
    ['a high score', [needs('good', { weight: 99 }), needs('unsure')]],
    ['a low score', [needs('bad', { weight: 99 }), needs('unsure')]],
    ['a knock-out', [needs('unsure', { knockOut: true })]],
  ])('goes to a person on a doubtful value, with %s', (_, rules) => {
    expect(judged({ rules }, [invoice])).toMatchObject({ verdict: 'review', basis: 'doubt' })
  })

  it('does not reject on a field that was accepted with none of its options chosen', () => {
    const date = { ...doubtful(null), doubt: 'ambiguous', accepted: SIGNED }
    const rules = [{ id: 'valid', check: 'notExpired', field: 'id.date', knockOut: true }]
    expect(judged({ rules }, [section('id', { date })])).toMatchObject({
      ...{ verdict: 'review', basis: 'doubt' },
    })
  })

  it('is not held up by a doubtful value that no rule reads', () => {
    expect(judged({ rules: [needs('good')] }, [invoice]).verdict).toBe('approved')
  })

  it('approves with no rules, and asks a person if it has rules and none applies', () => {
    expect(judged({}, [invoice])).toMatchObject({ verdict: 'approved', score: 1 })
    expect(judged({ rules: [needs('good')] }, [])).toMatchObject({
      ...{ verdict: 'review', basis: 'no_rule_applies', score: null },
    })
  })
})

describe('A dossier type', () => {
  const rule = { id: 'a', field: 'invoice.total' }
  it.each([
    [{ requires: [{ count: 2 }] }, 'requires.0'],
    [{ requires: [{ type: 'id', anyOf: ['passport'] }] }, 'requires.0'],
    [{ rules: [{ ...rule, check: 'present', field: 'total' }] }, 'rules.0.field'],
    [{ rules: [{ ...rule, check: 'range' }] }, 'rules.0.min'],
    [{ rules: [{ ...rule, check: 'range', min: 2, max: '1.99' }] }, 'rules.0.max'],
    [{ rules: [{ ...rule, check: 'range', min: 'lots', max: 1 }] }, 'rules.0.min'],
    [{ rules: [{ ...rule, check: 'matches', pattern: '(' }] }, 'rules.0.pattern'],
    [{ rules: Array(2).fill({ ...rule, check: 'present' }) }, 'rules.1.id'],
    [{ bands: { approve: 0.4, reject: 0.5 } }, 'bands.reject'],
    [{ timeZone: 'Mexico' }, 'timeZone'],
  ])('is refused as %j, at %s', (type, path) => {
    expect(DossierType.safeParse(type).error?.issues.map(({ path }) => path.join('.'))).toEqual([
      path,
    ])
  })
})
