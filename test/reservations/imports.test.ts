import { workflow } from 'certeza'
import { journeys } from 'certeza/journeys'
import { createTestEngine } from 'certeza/testing'
import { expect, it, onTestFinished } from 'vitest'
import { onBothDatabases, onPostgres, times } from '../support/engine.ts'
import { spawnWorker } from '../support/processes.ts'
import { serve } from '../support/server.ts'
import { csv, day, HEADER, hotels, row } from './support.ts'

onBothDatabases('An import', (stage) => {
  it("enrolls nobody at a property's first file, and afterwards only for what changed", async () => {
    const { api, load, journeyOn, enrolled, events } = await hotels(stage())
    await journeyOn('reservation.created')
    await journeyOn('guest.checked_in')
    await load(csv(row('other')), 'property=sierra')
    const first = await load(csv(row('a'), row('b'), row('c', 'Confirmed', 0), row('d')))
    expect(first).toMatchObject({ status: 'completed', silent: ['mar-azul'], rows: { created: 4 } })
    expect(await enrolled()).toEqual([])

    const earlier = (await events()).length
    const next = csv(
      ...[row('a'), row('b', 'Cancelled'), row('c', 'In-House', 0), row('d', 'Confirmed', 40)],
      ...[row('e'), row('old', 'Checked Out', -90)],
    )
    expect(await load(next)).toMatchObject({
      rows: { total: 6, done: 6, created: 2, updated: 3, unchanged: 1, failed: 0 },
      enrolled: 2,
    })
    expect((await load(next)).rows.unchanged).toBe(6)
    expect((await events()).slice(earlier)).toEqual([
      ...['b reservation.cancelled', 'c guest.checked_in'],
      ...['d reservation.updated', 'e reservation.created'],
    ])
    expect(await enrolled()).toEqual(['c', 'e'])

    const [{ guest }] = (await api.ok('GET', '/journeys/guest-checked_in/enrollments')).items
    const { timeline } = await api.ok('GET', `/guests/${guest}`)
    const own = timeline.flatMap(({ event }) => (event?.reservation === 'c' ? [event] : []))
    expect(own).toMatchObject([
      { type: 'guest.checked_in', silent: false },
      { type: 'reservation.created', silent: true },
    ])
  })

  it('loads the good rows, lists the bad ones, and keeps nothing else of the file', async () => {
    const { load, api, files, tablesWith } = await hotels(stage())
    const file = [
      HEADER.replace('Email', '=Email'),
      ...[
        row('good'),
        row('bad').replace('@', ' at '),
        row('good', 'Cancelled'),
        row('x', 'Maybe'),
      ],
      ...[row('y', 'Confirmed', 5, 2), `${row('z')},more`, row('1.2E+11'), 'cut,Ana', row('last')],
    ].join('\n')
    const { id, rows } = await load(file)
    expect(rows).toMatchObject({ created: 2, failed: 7 })
    const { items } = await api.ok('GET', `/imports/${id}/errors`)
    expect(items.map(({ line, code }) => `${line} ${code}`)).toEqual([
      ...['3 invalid_email', '4 repeated_reservation', '5 unknown_status'],
      ...['6 departure_before_arrival', '7 too_many_cells', '8 damaged_number', '9 too_few_cells'],
    ])
    expect(items[1].message).toContain('line 2')
    expect(await api.ok('GET', `/imports/${id}/errors.csv?language=es`)).toContain(
      "\r\n3;'=Email;invalid_email;",
    )
    expect(await files()).toEqual([])
    expect(await tablesWith('good@example.com')).toEqual(['guests'])
    expect(await tablesWith('bad at')).toEqual([])
  })

  it('refuses what it would have to guess, and keeps nothing', async () => {
    const { upload, api, files } = await hotels(stage())
    const { status, body } = await upload(csv('a,Ana,,01/03/2099,04/03/2099,Confirmed'), '')
    expect([status, body.errors.map(({ code }) => code)]).toEqual([
      422,
      ['missing_property', 'ambiguous_date_order'],
    ])
    const sheet = await upload(Buffer.from('PK\x03\x04'.padEnd(900_000, 'x')))
    expect([sheet.status, sheet.body.detail]).toEqual([415, expect.stringContaining('Save As')])
    expect([await files(), (await api.ok('GET', '/imports')).items]).toEqual([[], []])
  })

  it('remembers a mapping that was made in a preview', async () => {
    const { upload, api, ended, load, stays, as, url } = await hotels(stage())
    const file = (id) =>
      `Haus;Nr;Gast;Von;Bis;Lage\nHMA;${id};Ana;${day(3)};${day(4)};Fest\nsierra;${id};Eva;${day(3)};${day(4)};Fest`
    const { id } = (await upload(file('a'), 'preview=true')).body
    expect((await api.ok('GET', `/imports/${id}/preview`)).missing).toHaveLength(4)
    expect((await api.send('POST', `/imports/${id}/start`)).status).toBe(422)
    expect((await as(api.key, 'other').send('GET', `/imports/${id}/preview`)).status, url).toBe(404)
    const columns = {
      ...{ property: 'Haus', reservationId: 'Nr', name: 'Gast' },
      ...{ arrival: 'Von', departure: 'Bis', status: 'Lage' },
    }
    expect(await api.ok('PUT', `/imports/${id}/settings`, { columns })).toMatchObject({
      missing: [],
      properties: [{ text: 'HMA', means: null }, { means: 'sierra' }],
    })
    const words = { properties: { HMA: 'mar-azul' }, statuses: { Fest: 'confirmed' } }
    await api.ok('POST', `/imports/${id}/start`, words)
    expect((await api.send('POST', `/imports/${id}/start`)).status).toBe(409)
    await ended(id)
    await load(file('b'), '')
    expect((await stays()).map(({ property, id }) => `${property} ${id}`)).toEqual([
      ...['mar-azul a', 'mar-azul b', 'sierra a', 'sierra b'],
    ])
  })

  it('leaves no file when it is stopped before any worker has taken it', async () => {
    const { upload, api, files, engine, stays } = await hotels(stage(), { work: false })
    const { id, runId } = (await upload(csv(row('a')))).body
    await engine.runs.cancel(runId, { by: 'an operator' })
    await api.ok('POST', `/imports/${id}/cancel`)
    await engine.work()
    await expect.poll(files).toEqual([])
    expect(await stays()).toEqual([])
  })

  it('is one import when its request is repeated, and a discarded one leaves no file', async () => {
    const { upload, api, files } = await hotels(stage())
    const send = () => upload(csv(row('a')), 'preview=true', { 'idempotency-key': 'k' })
    const [first, second] = [await send(), await send()]
    expect(second.body.id).toBe(first.body.id)
    expect((await api.ok('POST', `/imports/${first.body.id}/cancel`)).status).toBe('cancelled')
    await expect.poll(files).toEqual([])
  })
})

it('deletes a draft that nobody starts within a day', async () => {
  const engine = await createTestEngine({ workflows: [workflow({ name: 'idle' }, () => {})] })
  onTestFinished(() => engine.close())
  const { api } = await serve(engine, { modules: [journeys()] })
  const { id } = await api.ok('POST', '/imports?preview=true', csv(row('a')))
  const files = async () => (await engine.tenant('acme').blobs.list()).items
  await engine.skip('23h')
  expect(await files()).not.toEqual([])
  await engine.skip('2h')
  await expect.poll(files).toEqual([])
  expect((await api.ok('GET', `/imports/${id}`)).status).toBe('expired')
})

onPostgres('An import whose worker is killed', (stage) => {
  it('goes on, and enrolls each row once', async () => {
    const { api, blobs, database, journeyOn, upload, ended, enrolled, files } = await hotels(
      stage(),
      {
        work: false,
      },
    )
    await journeyOn('reservation.created')
    const ids = times(2400, (n) => `r${1000 + n}`)
    const file = csv(row('bad', 'Maybe'), ...ids.map((id) => row(id)))
    const { id } = (await upload(file, 'property=mar-azul&enroll=true')).body
    const fixture = new URL('fixtures/worker.js', import.meta.url)
    const spawn = () => spawnWorker(fixture, { schema: database.schema, blobs, lease: '3s' })
    const done = async () => (await api.ok('GET', `/imports/${id}`)).rows.done
    const first = spawn()
    await first.ready
    await expect.poll(done, { interval: 30, timeout: 60_000 }).toBeGreaterThan(0)
    await first.kill()
    expect(await done()).toBeLessThan(ids.length)
    spawn()
    expect(await ended(id)).toMatchObject({
      status: 'completed',
      rows: { created: ids.length, unchanged: 0, failed: 1 },
    })
    expect(await enrolled()).toEqual(ids)
    expect(await files()).toEqual([])
  }, 150_000)
})
