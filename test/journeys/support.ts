import { workflow } from 'certeza'
import { journeys } from 'certeza/journeys'
import { createTestEngine } from 'certeza/testing'
import { describe, expect, onTestFinished } from 'vitest'
import { describeIf, postgresUrl } from '../support/engine.ts'
import { serve } from '../support/server.ts'
import { mailServer } from '../support/smtp.ts'

export const HOTEL = {
  name: 'Hotel Mar Azul',
  timeZone: 'Europe/Madrid',
  language: 'es',
  from: 'hola@marazul.example',
}

export const email = (id, more = {}) => ({ id, type: 'email', subject: id, body: 'Hola', ...more })
export const wait = (id, duration) => ({ id, type: 'wait', for: duration })
export const until = (id, date, days, time, more = {}) => ({
  ...{ id, type: 'wait', until: { date: `reservation.${date}`, days, time } },
  ...more,
})

export const journey = (steps, more = {}) => ({
  ...{ name: 'Bienvenida', property: 'mar-azul', trigger: { event: 'guest.checked_in' }, steps },
  ...more,
})

/** A check-in of the guest `name`, whose address is `name@guest.example`. */
export const checkIn = (name = 'ana', { guest, reservation, ...more } = {}) => ({
  type: 'guest.checked_in',
  property: 'mar-azul',
  guest: { id: name, email: `${name}@guest.example`, consent: { marketing: true }, ...guest },
  reservation: { id: `r-${name}`, arrival: '2027-03-01', departure: '2027-03-04', ...reservation },
  ...more,
})

/** What a hotel group does through the API. */
export function groupOf(api) {
  const enrollments = async (id = 'welcome', query = '') =>
    (await api.ok('GET', `/journeys/${id}/enrollments${query}`)).items
  return {
    enrollments,
    async publish(body, id = 'welcome') {
      await api.ok('PUT', `/journeys/${id}`, body)
      return api.ok('POST', `/journeys/${id}/publish`)
    },
    /** Gives the outcomes. */
    async send(...events) {
      const { items } = await api.ok('POST', '/events', events)
      return items.flatMap(({ outcomes }) => outcomes)
    },
    /** Of the newest enrollment, as `step status reason`. */
    async steps(id = 'welcome') {
      const [{ steps }] = await enrollments(id)
      return steps.map(({ step, status, reason, path }) =>
        [step, status, reason, path].filter(Boolean).join(' '),
      )
    },
    async counts(step, id = 'welcome') {
      const { steps } = await api.ok('GET', `/journeys/${id}/stats`)
      return steps.find((counts) => counts.step === step)
    },
    // A message that found its provider busy asks again only after some seconds.
    untilAllEnded: (id = 'welcome') =>
      expect
        .poll(() => enrollments(id, '?status=active'), { timeout: 90_000, interval: 100 })
        .toEqual([]),
  }
}

/** A server for `engine`, with a mail server and the property `mar-azul`. */
export async function hotelOn(engine, { property, smtp } = {}) {
  smtp ??= await mailServer()
  const served = await serve(engine, { modules: [journeys({ smtpUrl: smtp.url })] })
  await served.api.ok('PUT', '/properties/mar-azul', { ...HOTEL, ...property })
  return {
    ...{ ...served, ...groupOf(served.api), engine, smtp },
    subjects: (name = 'ana') => smtp.to(`${name}@guest.example`).map(({ subject }) => subject),
  }
}

// A test engine starts its worker before the server has added the module's workflows.
export const idle = workflow({ name: 'idle' }, () => {})

const opener =
  (database) =>
  async ({ now = '2027-03-01T14:00Z', ...options } = {}) => {
    const engine = await createTestEngine({ database, workflows: [idle], now: new Date(now) })
    onTestFinished(() => engine.close())
    return hotelOn(engine, options)
  }

/**
 * `suite` gets a function that opens a hotel on a clock that can jump. Each embedded database costs
 * seconds to open, so most suites use PostgreSQL where there is one.
 */
export const withClock = (name, suite) => describe(name, () => suite(opener(postgresUrl)))

export function withClockOnBoth(name, suite) {
  describe(`${name}, embedded`, () => suite(opener(undefined)))
  describeIf(
    postgresUrl,
    'PostgreSQL (set CERTEZA_TEST_DATABASE to its URL)',
    `${name}, on PostgreSQL`,
    () => suite(opener(postgresUrl)),
  )
}
