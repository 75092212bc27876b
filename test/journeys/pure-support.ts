import { journeySchema, propertySchema } from '../../src/journeys/model/index.ts'

export const hotel = (changes = {}) =>
  propertySchema.parse({
    name: 'Hotel Mar Azul',
    timeZone: 'Europe/Madrid',
    language: 'es',
    from: 'hola@marazul.example',
    variables: { spaUrl: 'https://marazul.example/spa_day?a=1&b=2' },
    ...changes,
  })

export const ana = {
  id: 'g-7',
  email: 'ana@example.com',
  firstName: 'Ana',
  language: 'es',
  consent: { marketing: true },
}

export const stay = {
  id: 'r-42',
  status: 'checked_in',
  arrival: '2027-03-01',
  departure: '2027-03-04',
}

export const facts = ({ guest = {}, reservation = {}, property = {}, event = {} } = {}) => ({
  property: hotel(property),
  guest: { ...ana, ...guest },
  reservation: { ...stay, ...reservation },
  event: { type: 'guest.checked_in', ...event },
})

export const mail = (id, changes = {}) => ({
  id,
  type: 'email',
  subject: 'Hola',
  body: 'Texto',
  ...changes,
})

export const journey = (steps, changes = {}) =>
  journeySchema.parse({
    name: 'Bienvenida',
    property: 'mar-azul',
    trigger: { event: 'guest.checked_in', dedupe: { mode: 'window', hours: 336 } },
    steps,
    ...changes,
  })

export const is = (field, value, op = 'eq') => ({ field, op, value })

export const fork = (id, steps, otherwise = []) => ({
  id,
  type: 'branch',
  branches: [{ when: [is('guest.attributes.tier', 'gold')], steps }],
  otherwise,
})

export const until = (date, days, time, changes = {}) => ({
  id: 'until',
  type: 'wait',
  until: { date: `reservation.${date}`, days, time },
  ...changes,
})
