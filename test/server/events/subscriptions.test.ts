import { expect, test } from 'vitest'
import { raise } from '../../../src/server/events/index.ts'
import { receiver } from '../../connectors/support.ts'
import { onBothDatabases, run, times } from '../../support/engine.ts'
import { serve } from '../../support/server.ts'
import { flows, greet, review, ship, subscribed } from './support.ts'

const ALL = ['run.ended', 'effect.needs_person', 'task.opened']

onBothDatabases('A subscription', (stage) => {
  test('gets each event once, signed, with ids and status and nothing of the input', async () => {
    const engine = await stage().working(flows)
    const { acme, received, deliveries, calls } = await subscribed(engine, ALL)
    await run(engine.tenant('other'), greet, 'Eve')
    const inputs = [
      [greet, 'PRIVATE'],
      [greet, 'nobody'],
      [review, 'PRIVATE'],
      [ship, 'PRIVATE'],
    ]
    const ids = []
    for (const [flow, input] of inputs) ids.push((await acme.start(flow, input)).id)
    await expect.poll(() => deliveries('?status=delivered')).toHaveLength(4)

    const [task] = (await acme.tasks.list()).items
    const [doubt] = (await acme.effects.list({ state: 'needs_person' })).items
    const ended = { workflow: 'greet', version: 1, parentId: null }
    const events = ids.map((id) => received().find(({ data }) => data.runId === id))
    expect(events.map(({ type, data }) => [type, data])).toEqual([
      ['run.ended', { ...ended, runId: ids[0], status: 'completed' }],
      ['run.ended', { ...ended, runId: ids[1], status: 'failed' }],
      ['task.opened', { runId: ids[2], taskId: task.id, step: 'approve' }],
      [
        'effect.needs_person',
        { runId: ids[3], effectId: doubt.id, name: 'ship', step: 'it', certainty: 'unknown' },
      ],
    ])
    expect(JSON.stringify(calls)).not.toContain('PRIVATE')
    // The deliveries' own runs have ended, so any event of theirs would be listed by now.
    const listed = await deliveries()
    expect(listed).toMatchObject(
      times(4, () => ({ attempts: 1, error: null, event: { tenant: 'acme' } })),
    )
    expect(listed.map(({ webhookId }) => webhookId).sort()).toEqual(
      calls.map(({ headers }) => headers['webhook-id']).sort(),
    )
  })

  test("gets a module's event only if its transaction commits, and only the types it chose", async () => {
    const engine = await stage().working(flows)
    const modules = [{ name: 'papers', events: ['paper.read'] }]
    const { acme, database, received, deliveries } = await subscribed(
      engine,
      ['paper.read'],
      undefined,
      { modules },
    )
    await run(acme, greet, 'Ana')
    const undone = database.transaction(async (sql) => {
      await raise(sql, 'acme', 'paper.read', { id: 'undone' })
      throw new Error('undo')
    })
    await expect(undone).rejects.toThrow('undo')
    await database.transaction((sql) => raise(sql, 'acme', 'paper.read', { id: 'certeza.pdf' }))
    await expect.poll(deliveries).toMatchObject([{ status: 'delivered' }])
    expect(received()).toMatchObject([{ type: 'paper.read', data: { id: 'certeza.pdf' } }])
  })

  test('shows its secret once, stores it sealed, and signs with both after a rotation', async () => {
    const engine = await stage().working(flows)
    const { api, database, secret, target, received } = await subscribed(engine, ALL)
    const later = [
      await api.ok('PUT', '/subscriptions/crm', { url: target, events: ['task.opened'] }),
      await api.ok('GET', '/subscriptions/crm'),
      await api.ok('GET', '/subscriptions'),
      await database.rows('SELECT * FROM certeza.subscriptions'),
    ]
    expect(JSON.stringify(later)).not.toContain(secret.slice(6))
    expect(later[2]).toMatchObject({
      items: [{ id: 'crm', events: ['task.opened'] }],
      eventTypes: ALL,
    })

    const rotated = await api.ok('POST', '/subscriptions/crm/rotate-secret')
    const { event } = await api.ok('POST', '/subscriptions/crm/test')
    await expect.poll(() => received(secret)).toEqual([event])
    expect(rotated.secret).not.toBe(secret)
    expect(received(rotated.secret)).toEqual([event])
  })

  test("is out of another tenant's reach, and leaves nothing to one that takes its id", async () => {
    const engine = await stage().working(flows)
    const { api, as, acme, target, deliveries } = await subscribed(engine, ALL)
    await run(acme, greet, 'Ana')
    for (const request of [
      'GET ',
      'DELETE ',
      'GET /deliveries',
      'POST /test',
      'POST /rotate-secret',
    ]) {
      const [method, path] = request.split(' ')
      const { status } = await as(api.key, 'other').send(method, `/subscriptions/crm${path}`)
      expect([request, status]).toEqual([request, 404])
    }
    expect(await deliveries()).toHaveLength(1)
    await api.ok('DELETE', '/subscriptions/crm')
    await api.ok('PUT', '/subscriptions/crm', { url: target, events: ALL })
    expect(await deliveries()).toEqual([])
  })

  test('is refused with the field and the cause, and pages its deliveries', async () => {
    const engine = await stage().open(flows)
    const { api, database } = await serve(engine, { allowHosts: [] })
    const good = { url: 'https://crm.example/hook', events: ALL }
    for (const [field, value, words] of [
      ['url', 'ftp://crm.example', 'http'],
      ['url', 'https://me:pw@crm.example', 'credentials'],
      ['url', 'http://127.0.0.1:1', 'not a public address'],
      ['url', 'http://[::ffff:7f00:1]:1', 'not a public address'],
      ['events', ['run.end'], 'Did you mean "run.ended"?'],
      ['events', ['change'], 'There is no event'],
    ]) {
      const { status, body } = await api.send('PUT', '/subscriptions/a', {
        ...good,
        [field]: value,
      })
      expect([status, body.errors]).toEqual([
        422,
        [{ field, message: expect.stringContaining(words) }],
      ])
    }
    // This engine has no worker, so nothing is sent.
    await api.ok('PUT', '/subscriptions/a', good)
    for (const at of [1, 2, 3]) await raise(database, 'acme', 'run.ended', { at })
    const first = await api.ok('GET', '/subscriptions/a/deliveries?limit=2')
    const second = await api.ok('GET', `/subscriptions/a/deliveries?cursor=${first.next}`)
    expect([...first.items, ...second.items].map(({ event }) => event.data.at)).toEqual([3, 2, 1])
    expect((await api.send('GET', '/subscriptions/a/deliveries?cursor=x')).status).toBe(400)
  })

  test('whose name resolves to a private address is never called', async () => {
    const engine = await stage().working(flows)
    const { api } = await serve(engine, { allowHosts: [] })
    const { url, calls } = await receiver((response) => response.end())
    await api.ok('PUT', '/subscriptions/a', {
      url: url.replace('127.0.0.1', 'localhost'),
      events: ALL,
    })
    const deliveries = async () => (await api.ok('GET', '/subscriptions/a/deliveries')).items
    await run(engine.tenant('acme'), greet, 'Ana')
    await expect
      .poll(deliveries)
      .toMatchObject([
        { status: 'failed', attempts: 1, error: expect.stringContaining('not a public') },
      ])
    expect(calls).toEqual([])
  })
})
