import { journeys } from 'certeza/journeys'
import { expect } from 'vitest'
import { temporaryFolder } from '../support/engine.ts'
import { serve } from '../support/server.ts'

export const HEADER = 'Reservation Number,Name,Email,Check in Date,Check out Date,Status'

/** The date in UTC, which is the zone of these hotels, that many days from now. */
export const day = (days) => new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 10)

export const row = (id, status = 'Confirmed', from = 30, to = from + 3) =>
  `${id},Ana Ruiz,${id}@example.com,${day(from)},${day(to)},${status}`

export const csv = (...rows) => [HEADER, ...rows].join('\n')

const HOTELS = { 'mar-azul': 'Hotel Mar Azul', sierra: 'Hotel Sierra' }

/** A server with two hotels. */
export async function hotels(stage, { work = true, ...options } = {}) {
  const blobs = temporaryFolder()
  const engine = await stage.open({ blobs })
  const served = await serve(engine, { modules: [journeys()], ...options })
  if (work) await engine.work()
  const { api, database } = served
  for (const [id, name] of Object.entries(HOTELS)) {
    const settings = { name, timeZone: 'UTC', language: 'es', from: `hola@${id}.example` }
    await api.ok('PUT', `/properties/${id}`, settings)
  }
  const upload = (file, query = 'property=mar-azul', headers = {}) =>
    api.send('POST', `/imports?${query}`, file, { 'content-type': 'text/csv', ...headers })
  async function ended(id) {
    const read = () => api.ok('GET', `/imports/${id}`)
    await expect.poll(async () => (await read()).endedAt, { timeout: 60_000 }).not.toBeNull()
    return read()
  }
  return {
    ...{ ...served, engine, blobs, upload, ended },
    /** Imports a file, and gives the import once it has ended. */
    async load(file, query?) {
      const { status, body } = await upload(file, query)
      expect(status, JSON.stringify(body)).toBe(202)
      return ended(body.id)
    },
    /** A journey that enrolls for every such event, so that nothing hides a duplicate. */
    async journeyOn(event) {
      const id = event.replace('.', '-')
      const steps = [{ id: 'rest', type: 'wait', for: '300d' }]
      const dedupe = { mode: 'entity', entity: 'reservation', hours: 0.000001 }
      const journey = { name: id, property: 'mar-azul', trigger: { event, dedupe }, steps }
      await api.ok('PUT', `/journeys/${id}`, journey)
      await api.ok('POST', `/journeys/${id}/publish`)
    },
    events: async () =>
      (await database.rows('SELECT reservation, type FROM certeza.guest_events ORDER BY seq')).map(
        ({ reservation, type }) => `${reservation} ${type}`,
      ),
    enrolled: async () =>
      (await database.rows('SELECT reservation FROM certeza.enrollments ORDER BY 1')).map(
        ({ reservation }) => reservation,
      ),
    stays: () =>
      database.rows(
        `SELECT r.property, r.id, r.data AS reservation, g.data AS guest FROM certeza.reservations r
         LEFT JOIN certeza.guests g ON g.tenant = r.tenant AND g.id = r.guest ORDER BY 1, 2`,
      ),
    files: async () => (await engine.tenant('acme').blobs.list()).items,
    /** The tables in which this text is found. */
    async tablesWith(text) {
      const tables = await database.rows('SELECT tablename FROM pg_tables WHERE schemaname = $1', [
        database.schema,
      ])
      const found = []
      for (const { tablename } of tables) {
        const query = `SELECT FROM certeza.${tablename} t WHERE strpos(t::text, $1) > 0 LIMIT 1`
        if ((await database.rows(query, [text])).length > 0) found.push(tablename)
      }
      return found.sort()
    },
  }
}
