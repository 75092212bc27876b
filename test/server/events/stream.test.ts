import { once } from 'node:events'
import { get } from 'node:http'
import { capacity, workflow } from 'certeza'
import { expect, onTestFinished, test, vi } from 'vitest'
import { raise } from '../../../src/server/events/index.ts'
import { gate, onBothDatabases, onPostgres, run, times, untilRun } from '../../support/engine.ts'
import { listen } from '../../support/listen.ts'
import { serve } from '../../support/server.ts'
import { flows, follow, greet, review, ship, subscribed } from './support.ts'

const listeners = (database) => database.rows('SELECT FROM certeza.stream_listeners')

onBothDatabases('A stream', (stage) => {
  test("gives the events that a subscription gets, and nothing of another tenant's", async () => {
    const engine = await stage().working(flows)
    const { api, acme, withRole, received } = await subscribed(engine, ['run.ended'])
    const theirs = await follow(await withRole('viewer', 'other'))
    const [ours, changes] = [await follow(api), await follow(api, '?events=change')]
    expect(ours.response.headers.get('content-type')).toBe('text/event-stream')
    await run(acme, greet, 'Ana')
    await expect.poll(received).toHaveLength(1)
    await expect.poll(() => ours.of('run.ended')).toEqual(received())
    await expect.poll(changes.topics).toContain('effects')
    expect(changes.of('run.ended')).toEqual([])
    // The first comment opens the stream; the second is a heartbeat.
    await expect.poll(() => theirs.comments).toBe(2)
    expect(theirs.events).toEqual([])
  })

  test('announces starts, pauses, decisions, settled doubts and lines', async () => {
    const held = gate()
    const line = capacity({ name: 'line', slots: 1 })
    const queued = workflow({ name: 'queued' }, (ctx) =>
      ctx.step('a', () => held.pass(), { capacity: line }),
    )
    const engine = await stage().working({ ...flows, workflows: [...flows.workflows, queued] })
    const acme = engine.tenant('acme')
    const { api } = await serve(engine)
    const waiting = await acme.start(review)
    await acme.start(ship)
    await untilRun(acme, waiting.id, 'waiting')
    const doubts = async () => (await acme.effects.list({ state: 'needs_person' })).items
    await expect.poll(doubts).toHaveLength(1)
    const [
      [doubt],
      {
        items: [task],
      },
    ] = [await doubts(), await acme.tasks.list()]

    const stream = await follow(api)
    for (const [topic, act] of [
      ['runs', () => acme.start(greet, 'Ana', { at: new Date('2999-01-01') })],
      ['runs', () => acme.runs.pause(waiting.id)],
      ['tasks', () => api.ok('POST', `/tasks/${task.id}/decision`, { choice: 'yes' })],
      ['effects', () => acme.effects.abandon(doubt.id, { by: 'ana' })],
      ['capacities', () => acme.start(queued)],
    ]) {
      stream.events.length = 0
      await act()
      await expect.poll(stream.topics).toContain(topic)
    }
    held.open()
  })

  test('ends when its key is revoked, before anything later reaches it', async () => {
    const { api, as, database } = await serve(await stage().open())
    const { id, secret } = await api.ok('POST', '/keys', { name: 'wall', role: 'viewer' })
    const [revoked, other] = [await follow(as(secret)), await follow(api)]
    await api.ok('DELETE', `/keys/${id}`)
    await raise(database, 'acme', 'run.ended', {})
    await expect.poll(() => [revoked.hasEnded, other.events.length]).toEqual([true, 1])
    expect([revoked.events, other.hasEnded]).toEqual([[], false])
  })

  test('leaves nothing behind when its client goes, and ends with the server', async () => {
    const { api, server, database } = await serve(await stage().open())
    await api.send('HEAD', '/stream')
    const first = await follow(api)
    first.leave()
    await expect.poll(() => listeners(database)).toEqual([])
    const second = await follow(api)
    await server.close()
    await expect.poll(() => second.hasEnded).toBe(true)
    expect(await listeners(database)).toEqual([])
  })

  test('is refused by a server that is stopping, which logs no fault', async () => {
    const { api, server, logs } = await serve(await stage().open())
    await server.close()
    expect(await api.send('GET', '/stream')).toMatchObject({
      status: 503,
      body: { code: 'unavailable' },
    })
    expect(logs.filter(({ level }) => level !== 'info')).toEqual([])
  })
})

onPostgres('Streams', (stage) => {
  test('of two servers each hear a third process, and a commit that comes late', async () => {
    const { open, working } = stage()
    const [one, two] = [await serve(await open()), await serve(await open())]
    const streams = [await follow(one.api), await follow(two.api)]
    const slow = gate()
    const late = one.database.lengthyTransaction(async (sql) => {
      await raise(sql, 'acme', 'task.opened', {})
      await slow.pass()
    })
    await slow.reached
    const acme = (await working(flows)).tenant('acme')
    await Promise.all(times(50, () => run(acme, greet, 'Ana')))
    const counts = (type) => streams.map((stream) => stream.of(type).length)
    await expect.poll(() => counts('run.ended')).toEqual([50, 50])
    slow.open()
    await late
    await expect.poll(() => counts('task.opened')).toEqual([1, 1])
  })

  test('that are not read are dropped, and the others go on', async () => {
    const printed = vi.spyOn(console, 'error')
    onTestFinished(() => printed.mockRestore())
    const { api, as, database } = await serve(await stage().open())
    const other = await follow(as(api.key, 'other'))
    const headers = { authorization: `Bearer ${api.key}` }
    const [unread] = await once(get(`${api.base}/stream`, { headers }), 'response')
    onTestFinished(() => unread.on('error', () => {}).destroy())
    const fill = async () => {
      await raise(database, 'acme', 'run.ended', { filler: 'x'.repeat(2 ** 20) })
      return listeners(database)
    }
    await expect.poll(fill, { interval: 150 }).toHaveLength(1)
    await raise(database, 'other', 'run.ended', {})
    await expect.poll(() => other.events).toHaveLength(1)
    expect(printed).not.toHaveBeenCalled()
  })

  test('that are not read do not keep their connections past the end of the server', async () => {
    const { api, server, database } = await serve(await stage().open())
    let answer
    const url = await listen((request, response) => {
      answer = response
      server.listener(request, response)
    })
    const headers = { authorization: `Bearer ${api.key}` }
    const [unread] = await once(get(`${url}/v1/tenants/acme/stream`, { headers }), 'response')
    onTestFinished(() => unread.on('error', () => {}).destroy())
    await raise(database, 'acme', 'run.ended', { filler: 'x'.repeat(32 * 2 ** 20) })
    await expect.poll(() => answer.writableNeedDrain).toBe(true)
    await server.close()
    await expect.poll(() => answer.destroyed).toBe(true)
  })

  test('end, rather than skip, when their process was taken for dead', async () => {
    const { api, database } = await serve(await stage().open())
    const stream = await follow(api)
    await database.rows(`UPDATE certeza.stream_listeners SET expires_at = '2000-01-01'`)
    await expect.poll(() => stream.hasEnded).toBe(true)
    await expect.poll(() => listeners(database)).toEqual([])
    const again = await follow(api)
    await raise(database, 'acme', 'run.ended', {})
    await expect.poll(() => again.events).toHaveLength(1)
  })

  test('are limited for each tenant, and refuse an unknown type', async () => {
    const { api, as } = await serve(await stage().open())
    expect((await api.send('GET', '/stream?events=chang')).body.detail).toContain('"change"?')
    const [first] = await Promise.all(times(100, () => follow(api)))
    expect((await api.send('GET', '/stream')).status).toBe(429)
    expect((await follow(as(api.key, 'other'))).response.status).toBe(200)
    first.leave()
    await expect.poll(async () => (await follow(api)).response.status).toBe(200)
  })
})
