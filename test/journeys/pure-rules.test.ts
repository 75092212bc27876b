import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { matches } from '../../src/journeys/rules/conditions.ts'
import * as rules from '../../src/journeys/rules/index.ts'
import { dueAfter } from '../../src/journeys/rules/send.ts'
import { facts, fork, is, journey, mail, until } from './pure-support.ts'

const at = (iso) => new Date(iso)
const MADRID = 'Europe/Madrid'
const CANARY = 'Atlantic/Canary'

test.each([
  [is('reservation.status', 'Checked-In'), true],
  [is('reservation.status', ['confirmed', 'checked_in'], 'in'), true],
  [is('reservation.status', ['checked_in'], 'notIn'), false],
  [is('reservation.nights', '10', 'lt'), true],
  [is('reservation.nights', 3, 'gte'), true],
  [is('reservation.nights', 3, 'gt'), false],
  [is('reservation.arrival', '2027-03-01', 'lte'), true],
  [is('reservation.total', 100, 'lt'), false],
  [is('reservation.total', 0), false],
  [is('reservation.room', '7'), false],
  [is('reservation.source', 'web', 'ne'), true],
  [is('guest.language', 'es'), true],
  [is('guest.language', 'es-ES'), false],
  [is('guest.email', '@EXAMPLE.', 'contains'), true],
  [is('guest.attributes.tags', 'vip', 'contains'), true],
  [is('guest.attributes.tags', 'vi', 'contains'), false],
  [is('guest.attributes.stays', 9, 'gt'), true],
  [is('guest.attributes.constructor', undefined, 'exists'), false],
  [is('guest.consent.transactional', true), true],
  [is('event.data.paid', 'false'), true],
  [is('event.occurredAt', '2027-03-01T16:00:00+01:00'), true],
  [is('property.variables.spaUrl', undefined, 'notExists'), false],
])('the condition %j is %s', (condition, expected) => {
  const known = facts({
    guest: { language: 'es-MX', attributes: { tags: ['VIP'], stays: '12' } },
    reservation: { room: '007', total: null },
    event: { data: { paid: false }, occurredAt: '2027-03-01T15:00:00Z' },
  })
  expect(matches([condition], known)).toBe(expected)
})

describe('duplicates', () => {
  const admit = (dedupe, guest, reservation) =>
    rules.admit(
      { event: 'x', dedupe: { hours: 2, ...dedupe } },
      facts({ guest: { id: guest }, reservation: { id: reservation } }),
    )

  test.each([
    [{ mode: 'window' }, 1, 2],
    [{ mode: 'window', scope: 'journey' }, 1, 1],
    [{ mode: 'entity', entity: 'reservation' }, 2, 2],
    [{ mode: 'entity', entity: 'guest' }, 1, 2],
  ])('%j enrolls %i for two reservations and %i for two guests', (rule, stays, guests) => {
    const first = admit(rule, 'g1', 'r1').dedupe
    const count = (other) => (other.dedupe.key === first.key ? 1 : 2)
    expect(first.windowMs).toBe(7_200_000)
    expect(count(admit(rule, 'g1', 'r1'))).toBe(1)
    expect([count(admit(rule, 'g1', 'r2')), count(admit(rule, 'g2', 'r2'))]).toEqual([
      stays,
      guests,
    ])
  })

  test('an event without the id that the rule needs is filtered, with that reason', () => {
    expect(admit({ mode: 'entity', entity: 'reservation' }, 'g1')).toEqual({
      outcome: 'filtered',
      reason: 'missing_reservation_id',
    })
    expect(admit({ mode: 'window' }, undefined, 'r1').reason).toBe('missing_guest_id')
  })
})

describe('waits', () => {
  test.each([
    [MADRID, '2027-03-29', '10:00', '2027-03-28T08:00Z'],
    [MADRID, '2027-03-29', '02:30', '2027-03-28T01:30Z'],
    [MADRID, '2027-11-01', '02:30', '2027-10-31T00:30Z'],
    [MADRID, '2027-11-01', '10:00', '2027-10-31T09:00Z'],
    [CANARY, '2027-03-29', '01:30', '2027-03-28T01:30Z'],
    [CANARY, '2027-11-01', '01:30', '2027-10-31T00:30Z'],
    [CANARY, '2027-11-01', '10:00', '2027-10-31T10:00Z'],
  ])('in %s, the day before %s at %s is %s', (timeZone, departure, time, expected) => {
    const known = facts({ property: { timeZone }, reservation: { departure } })
    const target = rules.waitTarget(until('departure', -1, time), known, at('2027-03-01'))
    expect(target).toEqual({ at: at(expected), skipNext: false })
  })

  test("a wait's target is already past: the stated rule, with its reason", () => {
    const now = at('2027-03-01T12:00Z')
    const target = (ifPast, known = facts()) =>
      rules.waitTarget(until('arrival', -2, '10:00', { ifPast }), known, now)
    expect(target(undefined)).toEqual({ at: now, reason: 'past', skipNext: false })
    expect(target('skip')).toEqual({ at: now, reason: 'past', skipNext: true })
    expect(target('skip', facts({ reservation: { arrival: null } })).reason).toBe('missing_date')
  })
})

describe('at the moment of sending', () => {
  const NOON = at('2027-03-01T11:00Z')
  const quietHours = { from: '22:00', to: '08:00' }
  const decide = (known, { step = mail('a'), now = NOON, ...rest } = {}) =>
    rules.decideSend({
      journey: journey([step]),
      step,
      facts: facts(known),
      now,
      dueAt: now,
      ...rest,
    })
  const offer = mail('a', { purpose: 'marketing' })
  const sms = { id: 'a', type: 'sms', body: 'Hola' }
  const national = { guest: { phone: '600 111 222' } }
  const capped = (appliesTo) => ({
    property: { frequencyCap: { messages: 2, hours: 24, appliesTo } },
  })
  const cancelled = { reservation: { status: 'cancelled' } }

  test.each([
    ['send', 'ana@example.com', { guest: { consent: undefined } }, {}],
    ['skip', 'no_marketing_consent', { guest: { consent: undefined } }, { step: offer }],
    ['skip', 'no_transactional_consent', { guest: { consent: { transactional: false } } }, {}],
    ['skip', 'missing_address', { guest: { email: null } }, {}],
    ['skip', 'missing_address', {}, { step: sms }],
    ['skip', 'invalid_address', national, { step: sms }],
    ['send', '+34600111222', { ...national, property: { country: 'es' } }, { step: sms }],
    ['send', 'ana@example.com', capped(), { recentMessages: 1 }],
    ['skip', 'frequency_cap', capped(), { recentMessages: 2 }],
    ['send', 'ana@example.com', capped('marketing'), { recentMessages: 2 }],
    ['skip', 'wait_past', {}, { skipNext: true }],
    ['exit', 'guest_erased', {}, { erased: true }],
  ])('%s: %s', (action, detail, known, rest) => {
    expect(decide(known, rest)).toEqual({ action, [action === 'send' ? 'to' : 'reason']: detail })
  })

  test('a guest who opts out or cancels during a wait is not written to', () => {
    const optedOut = { guest: { consent: { marketing: false } } }
    expect(decide({}, { step: offer }).action).toBe('send')
    expect(decide(optedOut, { step: offer }).reason).toBe('no_marketing_consent')
    expect(decide(cancelled)).toEqual({ action: 'exit', reason: 'reservation_cancelled' })
  })

  test('a message about a cancellation is not stopped by it', () => {
    const waiting = { id: 'w', type: 'waitForEvent', event: 'reservation.cancelled', timeout: '1d' }
    const action = (...parts) => decide(cancelled, { journey: journey(...parts) }).action
    expect(action([mail('a')], { trigger: { event: 'reservation.cancelled' } })).toBe('send')
    expect(action([{ ...waiting, onEvent: [mail('a')] }])).toBe('send')
    expect(action([waiting, mail('a')])).toBe('exit')
    expect(action([mail('a')], { exit: { onCancel: false } })).toBe('send')
  })

  test('any one exit condition ends the enrollment', () => {
    const exit = { when: [is('guest.firstName', 'Eva'), is('reservation.nights', 3)] }
    expect(decide({}, { journey: journey([mail('a')], { exit }) }).reason).toBe('exit_condition')
  })

  test("a notice to staff ignores the guest's consent and the quiet hours", () => {
    const property = { quietHours, variables: { desk: 'desk@marazul.example' } }
    const step = mail('a', { to: '{{ property.variables.desk }}' })
    const known = { property, guest: { consent: { transactional: false } } }
    expect(decide(known, { step, now: at('2027-03-01T02:00Z') }).to).toBe('desk@marazul.example')
  })

  test.each([
    [MADRID, '08:00', '2027-03-27T22:30Z', '2027-03-28T06:00Z'],
    [MADRID, '08:00', '2027-10-30T21:30Z', '2027-10-31T07:00Z'],
    [CANARY, '08:00', '2027-03-27T22:30Z', '2027-03-28T07:00Z'],
    [CANARY, '08:00', '2027-10-30T21:30Z', '2027-10-31T08:00Z'],
    [MADRID, '02:30', '2027-03-27T22:30Z', '2027-03-28T01:30Z'],
    [MADRID, '02:30', '2027-10-31T01:10Z', '2027-10-31T01:30Z'],
  ])('quiet hours push a send across a clock change: %s until %s', (timeZone, to, now, end) => {
    const property = { timeZone, quietHours: { from: '22:00', to } }
    expect(decide({ property }, { now: at(now) }).until).toEqual(at(end))
  })

  test('a message deferred by quiet hours is sent when they end, and is not late for it', () => {
    const time = fc.integer({ min: 4, max: 23 }).map((hour) => `${hour}:15`.padStart(5, '0'))
    const day = fc.constantFrom('2027-03-27', '2027-10-30')
    const strict = journey([mail('a')], { maxLateness: '1m' })
    const cases = [time, time, day, fc.nat(2880), fc.constantFrom(MADRID, CANARY)]
    const promise = fc.property(...cases, (from, to, start, minutes, timeZone) => {
      fc.pre(from !== to)
      const known = { property: { timeZone, quietHours: { from, to } } }
      const dueAt = at(Date.parse(start) + minutes * 60_000)
      const local = (date) => date.toLocaleTimeString('en-GB', { timeZone, timeStyle: 'short' })
      const { until: now = dueAt } = decide(known, { journey: strict, now: dueAt })
      const quiet = (local(dueAt) >= from === local(dueAt) < to) === from < to
      expect(local(now)).toBe(quiet ? to : local(dueAt))
      expect(now - dueAt).toBeLessThanOrEqual(25 * 3_600_000)
      expect(decide(known, { journey: strict, now, dueAt }).action).toBe('send')
    })
    fc.assert(promise, { seed: 5, numRuns: 200 })
  })

  test('a journey resumes after months: no burst of stale mail', () => {
    const now = at('2027-07-01T10:00Z')
    const first = decide({}, { now, dueAt: NOON })
    const from = dueAfter(first, NOON, now)
    const { at: dueAt } = rules.waitTarget({ id: 'w', type: 'wait', for: '4h' }, facts(), from)
    expect([first.reason, decide({}, { now, dueAt }).reason]).toEqual(['too_late', 'too_late'])
  })

  test('a message a little late is sent, and the next wait counts from then', () => {
    const now = at('2027-03-02T11:00Z')
    expect(dueAfter(decide({}, { now, dueAt: NOON }), NOON, now)).toEqual(now)
  })
})

test('a split gives each branch its share', () => {
  const step = { branches: [10, 0, 90].map((percent) => ({ percent })) }
  const counts = [0, 0, 0]
  for (let n = 0; n < 1000; n++) counts[rules.chooseSplit(step, n / 1000)]++
  expect(counts).toEqual([100, 0, 900])
})

test('a branch takes the first path that holds, else the other', () => {
  const gold = facts({ guest: { attributes: { tier: 'Gold' } } })
  expect(rules.chooseBranch(fork('f', []), gold)).toBe('0')
  expect(rules.chooseBranch(fork('f', []), facts())).toBe('otherwise')
})

test('only the awaited event, with its filter met, ends a wait', () => {
  const step = { event: 'spa.booked', filter: [is('event.data.paid', true)] }
  const ends = (type, paid) => rules.endsWait(step, facts({ event: { type, data: { paid } } }))
  expect([ends('spa.booked', true), ends('spa.booked', false), ends('x', true)]).toEqual([
    true,
    false,
    false,
  ])
})
