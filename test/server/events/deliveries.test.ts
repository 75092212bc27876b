import { createTestEngine } from 'certeza/testing'
import { describe, expect, onTestFinished, test } from 'vitest'
import { events, raise } from '../../../src/server/events/index.ts'
import { receiver } from '../../connectors/support.ts'
import { onPostgres, run, times } from '../../support/engine.ts'
import { spawnWorker } from '../../support/processes.ts'
import { serve } from '../../support/server.ts'
import { flows, greet, subscribed } from './support.ts'

const ENDED = ['run.ended']
const idsOf = (calls) => new Set(calls.map(({ headers }) => headers['webhook-id']))

async function withClock(answer) {
  const engine = await createTestEngine({ ...flows, timeout: '100s' })
  onTestFinished(() => engine.close())
  return { engine, ...(await subscribed(engine, ENDED, answer)) }
}

describe('A delivery', () => {
  test('is repeated under one id until it is acknowledged, whatever went wrong', async () => {
    const answers = ['drop', 500, 404, 302, 429, 204]
    const { engine, acme, calls, deliveries } = await withClock((response) => {
      const answer = answers.shift()
      if (answer === 'drop') response.destroy()
      else response.writeHead(answer, { location: '/elsewhere' }).end()
    })
    await run(acme, greet, 'Ana')
    await expect.poll(deliveries).toMatchObject([{ status: 'sending' }])
    await engine.skip('1h')
    expect(await deliveries()).toMatchObject([{ status: 'delivered', attempts: 6, error: null }])
    expect([idsOf(calls).size, new Set(calls.map(({ body, url }) => url + body)).size]).toEqual([
      1, 1,
    ])
  })

  test('is given up after about a day, and leaves nothing for a person to do', async () => {
    const { engine, acme, calls, deliveries, database } = await withClock((response) =>
      response.writeHead(503).end(),
    )
    await run(acme, greet, 'Ana')
    await expect.poll(deliveries).toMatchObject([{ status: 'sending' }])
    await engine.skip('20h')
    expect(await deliveries()).toMatchObject([{ status: 'sending' }])
    await engine.skip('10h')
    expect(await deliveries()).toMatchObject([
      { status: 'failed', attempts: calls.length, error: expect.stringContaining('503') },
    ])
    expect((await acme.effects.list()).items).toMatchObject([
      { certainty: 'unknown', state: 'closed' },
    ])

    const closing = new AbortController().signal
    const tidy = () => Promise.all(events.chores.map((chore) => chore({ database, closing })))
    await tidy()
    expect(await deliveries()).toHaveLength(1)
    await engine.skip('14d')
    await tidy()
    expect(await deliveries()).toEqual([])
  })

  test('stops at a 410 or with its subscription, and a test is sent only once', async () => {
    const answers = [410, 500, 500]
    const { engine, api, acme, calls, deliveries } = await withClock((response) =>
      response.writeHead(answers.shift()).end(),
    )
    await run(acme, greet, 'Ana')
    await expect.poll(deliveries).toMatchObject([{ status: 'failed' }])
    await api.ok('POST', '/subscriptions/crm/test')
    await expect.poll(() => deliveries('?status=failed')).toHaveLength(2)
    await run(acme, greet, 'Eva')
    await expect.poll(() => calls.length).toBe(3)
    await api.ok('DELETE', '/subscriptions/crm')
    await engine.skip('1h')
    expect(calls).toHaveLength(3)
    expect((await acme.effects.list({ unresolved: true })).items).toEqual([])
  })

  test('that is cancelled in doubt asks nobody, and is sent again once under the same id', async () => {
    const answers = [500, 204]
    const { engine, api, acme, calls, deliveries } = await withClock((response) =>
      response.writeHead(answers.shift()).end(),
    )
    await run(acme, greet, 'Ana')
    await expect.poll(deliveries).toMatchObject([{ error: expect.stringContaining('500') }])
    const [{ runId, webhookId }] = await deliveries()
    const resend = (id) => api.send('POST', `/subscriptions/crm/deliveries/${id}/resend`)
    expect((await resend(webhookId)).status).toBe(409)
    await acme.runs.cancel(runId)
    await expect.poll(deliveries).toMatchObject([{ status: 'failed' }])
    expect((await acme.effects.list({ unresolved: true })).items).toEqual([])

    expect((await resend(runId)).status).toBe(404)
    const twins = await Promise.all(times(2, () => resend(webhookId)))
    expect(twins.map(({ status }) => status).sort()).toEqual([202, 409])
    await expect.poll(deliveries).toMatchObject([{ status: 'delivered', webhookId }])
    await engine.skip('1h')
    expect(calls.map(({ headers }) => headers['webhook-id'])).toEqual([webhookId, webhookId])
    expect(calls[1].body).toBe(calls[0].body)
  })

  test('cannot be given an event that never happened', async () => {
    const { engine, acme, calls, deliveries, withRole } = await withClock((response) =>
      response.writeHead(410).end(),
    )
    await run(acme, greet, 'Ana')
    await expect.poll(deliveries).toMatchObject([{ status: 'failed' }])
    const operator = await withRole('operator')
    const [{ id, input, actions }] = (await operator.ok('GET', '/effects')).items
    const invented = { input: { ...input, event: { type: 'invented' } } }
    const { status } = await operator.send('POST', `/effects/${id}/correct`, invented)
    await engine.skip('1m')
    expect([actions, status, calls.length]).toEqual([[], 409, 1])
  })
})

onPostgres('Deliveries', (stage) => {
  test('to a receiver that hangs take few workers, hold up nobody, and all arrive in the end', async () => {
    const engine = await stage().working({ ...flows, concurrency: 30 })
    let held = []
    const { api, database, calls, deliveries } = await subscribed(engine, ENDED, (response) =>
      held ? held.push(response) : response.end(),
    )
    const healthy = await receiver((response) => response.end())
    await api.ok('PUT', '/subscriptions/healthy', { url: healthy.url, events: ENDED })
    await database.transaction(async (sql) => {
      for (let at = 0; at < 60; at++) await raise(sql, 'acme', 'run.ended', { at })
    })
    await expect.poll(() => healthy.calls.length).toBe(60)
    expect(idsOf(calls).size).toBe(16)
    expect(await deliveries('?status=waiting')).toHaveLength(44)
    for (const response of held) response.end()
    held = undefined
    await expect.poll(() => deliveries('?status=delivered')).toHaveLength(60)
    expect(idsOf(calls).size).toBe(60)
  })

  test("of one tenant's many hanging subscriptions leave room in a worker for another's runs", async () => {
    const engine = await stage().working(flows)
    const { api, database, target, calls } = await subscribed(engine, ENDED, () => {})
    for (let at = 1; at < 12; at++) {
      await api.ok('PUT', `/subscriptions/${at}`, { url: target, events: ENDED })
    }
    await database.transaction(async (sql) => {
      for (let at = 0; at < 16; at++) await raise(sql, 'acme', 'run.ended', { at })
    })
    await expect.poll(() => calls.length).toBeGreaterThanOrEqual(48)
    expect(await run(engine.tenant('other'), greet, 'Ana')).toBe('Hello, Ana')
    const sending = await database.rows(`SELECT FROM certeza.deliveries WHERE status = 'sending'`)
    expect(sending).toHaveLength(48)
    for (const { id } of (await api.ok('GET', '/subscriptions')).items) {
      await api.ok('DELETE', `/subscriptions/${id}`)
    }
  })

  test('lose and invent nothing when workers and servers are killed', async () => {
    const { schema, open } = stage()
    const engine = await open()
    const { acme, server, calls, received } = await subscribed(engine, ENDED)
    await server.close()
    const spawn = (env) =>
      spawnWorker(new URL('fixtures/greeter.js', import.meta.url), {
        schema,
        lease: '1s',
        concurrency: 10,
        env,
      })
    const started = await Promise.all(times(150, (at) => acme.start(greet, `guest ${at}`)))
    const ended = async () =>
      (await acme.runs.list({ status: 'completed', workflow: 'greet', limit: 1000 })).items

    // A plain worker, which knows nothing of subscriptions, while no server runs.
    const plain = spawn({})
    await expect.poll(async () => (await ended()).length).toBeGreaterThan(20)
    await plain.kill()
    for (const arrived of [10, 50]) {
      const serving = spawn({ SERVE: 'yes' })
      await expect
        .poll(() => calls.length, { interval: 5, timeout: 40_000 })
        .toBeGreaterThan(arrived)
      await serving.kill()
    }
    spawn({ SERVE: 'yes' })
    spawn({ SERVE: 'yes' })
    const { api } = await serve(await open())
    const delivered = async () =>
      (await api.ok('GET', '/subscriptions/crm/deliveries?status=delivered&limit=1000')).items
    await expect.poll(delivered, { timeout: 80_000 }).toHaveLength(150)

    const byWebhookId = new Map(
      received().map(({ data }, at) => [calls[at].headers['webhook-id'], data.runId]),
    )
    expect([...byWebhookId.values()].sort()).toEqual(started.map(({ id }) => id).sort())
  }, 180_000)
})
