import { OpenApiGeneratorV31 } from '@asteasolutions/zod-to-openapi'
import { expect, test } from 'vitest'
import * as model from '../../src/journeys/model/index.ts'
import { checkSchema, diffSchema } from '../../src/journeys/rules/index.ts'
import { fork, hotel, journey, mail, until } from './pure-support.ts'

const event = (changes) =>
  model.eventSchema.parse({ type: 'guest.checked_in', property: 'mar-azul', ...changes })

test('a journey is stored as written, even half-finished', () => {
  const steps = [mail('a', { subject: '', body: '' }), until('departure', -1, '10:00')]
  expect(journey([fork('vip', steps)]).steps).toEqual([fork('vip', steps)])
  expect(journey([], { trigger: { event: '' } }).steps).toEqual([])
})

const nested = (depth) => (depth === 0 ? [] : [fork(`f${depth}`, nested(depth - 1))])
const many = (prefix) => Array.from({ length: 50 }, (_, n) => mail(prefix + n))

test.each([
  ['a repeated id', [mail('a'), fork('f', [mail('a')])], /Two steps/],
  ['a mistyped field', [mail('a', { purpos: 'marketing' })], /purpos/],
  ['NUL', [mail('a', { body: 'a\0' })], /NUL/],
  ['a lone surrogate', [mail('a', { subject: '\ud800' })], /surrogates/],
  ['too many steps', [fork('f', many('a'), many('b'))], /at most 100/],
  ['branches too deep', nested(6), /at most 5 deep/],
  ['a duration with no unit', [{ id: 'w', type: 'wait', for: '4' }], /duration/],
  ['a wait of centuries', [{ id: 'w', type: 'wait', for: '99999d' }], /3650 days/],
  ['a fork with no branches field', [{ id: 'w', type: 'split' }], /branches/],
])('a journey with %s is refused', (_, steps, message) => {
  expect(() => journey(steps)).toThrow(message)
})

test('an event is read as hotel systems write it', () => {
  expect(
    event({
      guest: { id: 7, email: ' Ana@Example.COM ', language: 'ES_mx', phone: '0034 600 11 12 22' },
      reservation: { status: 'CheckedIn', arrival: '2027-03-01T00:30:00+01:00', room: '' },
    }),
  ).toEqual({
    type: 'guest.checked_in',
    property: 'mar-azul',
    guest: { id: '7', email: 'ana@example.com', language: 'es-MX', phone: '+34600111222' },
    reservation: { status: 'checked_in', arrival: '2027-03-01', room: null },
  })
  expect(event({ reservation: { status: 'CANCELED' } }).reservation.status).toBe('cancelled')
})

test('a field left out of an event stays out, so that it overwrites nothing', () => {
  expect(event({ guest: { lastName: null } }).guest).toStrictEqual({ lastName: null })
})

test.each([
  { guest: { attributes: { note: ['\0'] } } },
  { guest: { attributes: { a: { b: { c: { d: { e: { f: 1 } } } } } } } },
  { reservation: { arrival: '2027-02-30' } },
  { reservation: { arrival: '2027-02-28T23:00:00Z' } },
  { reservation: { arrival: '2027-03-04', departure: '2027-03-01' } },
  { occurredAt: '2027-03-01T15:04:00' },
])('an event with %j is refused', (changes) => {
  expect(() => event(changes)).toThrow(/Give /)
})

test.each([
  { timeZone: 'Europe/Madird' },
  { timeZone: '+01:00' },
  { from: 'Hotel\nBcc: x <hola@marazul.example>' },
  { quietHours: { from: '22:00', to: '22:00' } },
])('a property with %j is refused', (changes) => {
  expect(() => hotel(changes)).toThrow(/Give /)
})

test('the schemas, nested steps included, convert to OpenAPI', () => {
  const { journeySchema, eventSchema, propertySchema, sampleSchema, simulationSchema } = model
  const roots = [journeySchema, eventSchema, propertySchema, sampleSchema, simulationSchema]
  const definitions = [...roots, checkSchema, diffSchema].map((schema) => ({
    type: 'schema',
    schema,
  }))
  const { schemas } = new OpenApiGeneratorV31(definitions).generateComponents().components
  expect(schemas.BranchStep.properties.otherwise.items.$ref).toMatch(/JourneyStep$/)
  expect(schemas.GuestEvent.required).toEqual(['type', 'property'])
})
