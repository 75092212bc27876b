import { expect, it } from 'vitest'
import { gate, onBothDatabases, onPostgres, times } from '../support/engine.ts'
import { listen } from '../support/listen.ts'
import { openWitness, spawnWorker } from '../support/processes.ts'
import { openProxy } from '../support/proxy.ts'
import { ADMIN_KEY, serve } from '../support/server.ts'
import { bearer, echo, exchange, passTime } from './support.ts'

const KEYED = { 'idempotency-key': 'booking-17' }
const START = { workflow: 'echo', input: { room: 12, nights: 2 } }
const start = (api, body = START) => api.send('POST', '/runs', body, KEYED)
const countRuns = async (engine) => (await engine.runs.list()).items.length

onBothDatabases('An Idempotency-Key', (stage) => {
  async function open() {
    const { open } = stage()
    const engine = await open({ workflows: [echo] })
    return {
      engine,
      another: async () => serve(await open({ workflows: [echo] })),
      ...(await serve(engine)),
    }
  }

  it('makes one run of 50 twins that race into two servers, and gives each the same answer', async () => {
    const { engine, api, another } = await open()
    const apis = [api, (await another()).api]
    const replies = await Promise.all(times(50, (at) => start(apis[at % 2])))
    expect(new Set(replies.map(({ status, body }) => JSON.stringify([status, body]))).size).toBe(1)
    expect(replies.filter(({ headers }) => !headers.has('idempotent-replayed'))).toMatchObject([
      { status: 201 },
    ])
    expect(await countRuns(engine)).toBe(1)
  })

  it('is refused for another request, but not for another order of fields or another tenant', async () => {
    const { engine, api, as } = await open()
    const { id } = (await start(api)).body
    const reused = { status: 422, body: { code: 'key_reused' } }
    expect(await start(api, { ...START, input: 3 })).toMatchObject(reused)
    expect(await api.send('POST', `/runs/${id}/cancel`, {}, KEYED)).toMatchObject(reused)
    expect((await start(api, { input: { nights: 2, room: 12 }, workflow: 'echo' })).body.id).toBe(
      id,
    )
    expect((await start(as(ADMIN_KEY, 'rival'))).body.tenant).toBe('rival')
    expect(await countRuns(engine)).toBe(2)
  })

  it('is not spent by a request that is refused, and is free again after a day', async () => {
    const { engine, api, database } = await open()
    expect((await start(api, { workflow: 'missing' })).status).toBeGreaterThanOrEqual(400)
    const { id } = (await start(api)).body
    await passTime(database, '23 hours')
    expect((await start(api)).body.id).toBe(id)
    await passTime(database, '25 hours')
    expect((await start(api)).body.id).not.toBe(id)
    expect(await countRuns(engine)).toBe(2)
  })

  it('is deleted with its answer after that, though no server lives for ten minutes', async () => {
    const { api, database, another } = await open()
    await start(api)
    await passTime(database, '2 hours')
    await api.send('POST', '/runs', START, { 'idempotency-key': 'booking-18' })
    await passTime(database, '25 hours')
    await another()
    await expect
      .poll(() => database.rows('SELECT key FROM certeza.idempotency_keys'))
      .toEqual([{ key: 'booking-18' }])
  })

  it('gives the answer that was lost on its way', async () => {
    const { engine, api, server } = await open()
    const lossy = await listen((request, response) => {
      response.writeHead = response.write = response.end = () => request.socket.destroy()
      server.listener(request, response)
    })
    const request = {
      method: 'POST',
      path: '/v1/tenants/acme/runs',
      headers: { ...bearer(), ...KEYED },
      body: JSON.stringify(START),
    }
    await expect(exchange(lossy, request)).rejects.toThrow()
    const [run] = (await engine.runs.list()).items
    expect(await start(api)).toMatchObject({ status: 201, body: { id: run.id, created: true } })
    expect(await countRuns(engine)).toBe(1)
  })

  it("gives a new key's secret again only to the caller who made it", async () => {
    const { api, withRole } = await open()
    const make = (caller) => caller.send('POST', '/keys', { name: 'desk', role: 'viewer' }, KEYED)
    const { body } = await make(api)
    expect((await make(api)).body).toEqual(body)
    expect((await make(await withRole('admin'))).body.code).toBe('key_reused')
  })
})

onPostgres('A request that meets a fault', (stage) => {
  it('leaves nothing if its server is killed before the commit, and is not done again if after', async () => {
    const { schema, open } = stage()
    const engine = await open()
    const commit = gate()
    const witness = await openWitness(({ name }) => name === 'written' && commit.pass())
    async function spawn(count) {
      const child = spawnWorker(new URL('fixtures/server.js', import.meta.url), {
        schema,
        witness,
        env: { ADMIN_KEY },
      })
      const { url } = await witness.until('listening', count)
      const headers = { ...bearer(), ...KEYED }
      return {
        ...child,
        post: () => exchange(url, { method: 'POST', path: '/v1/tenants/acme/slow', headers }),
      }
    }
    const first = await spawn(1)
    const cut = first.post().catch(() => 'cut')
    await commit.reached
    await first.kill()
    commit.open()
    expect([await cut, await countRuns(engine)]).toEqual(['cut', 0])

    const second = await spawn(2)
    expect((await second.post()).status).toBe(204)
    await second.kill()
    expect((await (await spawn(3)).post()).headers['idempotent-replayed']).toBe('true')
    expect(await countRuns(engine)).toBe(1)
  })

  it("is told 503 when the commit's acknowledgement is lost, and its repeat starts nothing", async () => {
    const proxy = await openProxy()
    const engine = await stage().open({ database: proxy.url, workflows: [echo] })
    const { api } = await serve(engine)
    void proxy.cutAcknowledgement(/INSERT INTO \S+idempotency_keys/)
    expect((await start(api)).body).toMatchObject({
      status: 503,
      detail: expect.stringContaining('Idempotency-Key'),
    })
    expect((await start(api)).headers.get('idempotent-replayed')).toBe('true')
    expect(await countRuns(engine)).toBe(1)
  })

  it('is told 503 during an outage, while /readyz fails and /healthz does not', async () => {
    const proxy = await openProxy()
    const { api, url, withRole, server } = await serve(
      await stage().open({ database: proxy.url, workflows: [echo] }),
    )
    const viewer = await withRole('viewer')
    const statusOf = async (path) => (await fetch(url + path, { headers: bearer() })).status
    proxy.down()
    const probes = Promise.all(['/healthz', '/readyz', '/metrics'].map(statusOf))
    for (const { status, headers, body } of await Promise.all([
      start(api),
      api.send('POST', '/runs', START),
      api.send('GET', '/runs'),
      viewer.send('GET', '/runs'),
    ])) {
      expect([status, headers.has('retry-after')]).toEqual([503, true])
      expect(body.detail).not.toContain('127.0.0.1')
    }
    expect(await probes).toEqual([200, 503, 503])
    proxy.up()
    await expect.poll(() => statusOf('/readyz')).toBe(200)
    expect((await start(api)).status).toBe(201)
    await server.close()
    expect(await statusOf('/readyz')).toBe(503)
  })
})
