import { workflow } from 'certeza'
import { expect, it } from 'vitest'
import { SHAPES, seed } from '../../bench/cases/lists-seed.js'
import { OPERATOR, shop, untilEffect } from '../effects/carrier.ts'
import { onBothDatabases, untilRun } from '../support/engine.ts'
import { serve } from '../support/server.ts'
import { clockOf, sqlOf } from './support.ts'

const plain = workflow({ name: 'plain' }, () => {})

async function everyPage(list, filter) {
  const items = []
  let cursor = null
  do {
    const page = await list({ ...filter, cursor })
    items.push(...page.items)
    cursor = page.next
  } while (cursor)
  return items
}

const ids = (items) => items.map(({ id }) => id)

onBothDatabases('Lists', (stage) => {
  it('give, page by page, what filtering everything by hand gives', async () => {
    const engine = await stage().open()
    const percent = { running: 5, paused: 5, queued: 5, waiting: 25, failed: 10, cancelled: 10 }
    const { parent, early, middle } = await engine.transaction((tx) => {
      const sql = sqlOf(engine, tx)
      return seed(sql, 600, { ...SHAPES.months, tenants: 3, percent })
    })
    const [since, until] = [new Date(early), new Date(middle)]
    const runs = await everyPage(engine.runs.list, { limit: 1000 })
    const effects = await everyPage(engine.effects.list, { limit: 1000 })
    const tasks = await everyPage(engine.tasks.list, { limit: 1000 })
    // The seed's ids are in order of creation.
    expect(ids(runs)).toEqual(
      ids(await sqlOf(engine)('SELECT id FROM certeza.runs ORDER BY id DESC')),
    )

    const open = ({ state }) => state === 'checking' || state === 'needs_person'
    const doubters = runs.filter(({ id }) => effects.some((one) => open(one) && one.runId === id))
    const passes = {
      parent: (run, id) => run.parent?.id === id,
      since: (run, at) => run.createdAt >= at,
      until: (run, at) => run.createdAt < at,
      inDoubt: (run, flag) =>
        doubters.some(({ id, parent }) => run.id === id || run.id === parent?.id) === flag,
      unresolved: (effect, flag) => open(effect) === flag,
    }
    for (const [list, all, filters] of [
      [
        engine.runs.list,
        runs,
        [
          { tenant: 'other-1', workflow: 'order' },
          { status: 'waiting', since, until },
          { status: 'failed', tenant: 'acme' },
          { key: 'nightly', status: 'completed' },
          { key: 'nightly', workflow: 'order' },
          { parent, status: 'waiting' },
          { inDoubt: true },
          { inDoubt: true, status: 'cancelled' },
          { inDoubt: false, status: 'waiting', tenant: 'acme' },
        ],
      ],
      [
        engine.effects.list,
        effects,
        [{ name: 'ship' }, { unresolved: true }, { certainty: 'not_started', name: 'fax' }],
      ],
      [engine.tasks.list, tasks, [{ status: 'open' }, { status: 'expired', tenant: 'acme' }]],
    ]) {
      for (const filter of filters) {
        const expected = all.filter((item) =>
          Object.entries(filter).every(
            ([name, value]) => passes[name]?.(item, value) ?? item[name] === value,
          ),
        )
        expect(expected.length, JSON.stringify(filter)).toBeGreaterThan(0)
        expect(ids(await everyPage(list, { ...filter, limit: 6 })), JSON.stringify(filter)).toEqual(
          ids(expected),
        )
      }
    }
  })

  it("find runs by the database's time of creation, whatever their ids say", async () => {
    const engine = await stage().open({ workflows: [plain] })
    const { api } = await serve(engine)
    const setTime = await clockOf(engine)
    for (const day of [3, 1, 2]) {
      await setTime(`2030-01-0${day}T00:00Z`)
      await engine.start(plain, day, { tenant: 'acme' })
    }
    const days = async (query) =>
      (await api.ok('GET', `/runs?${query}`)).items.map(({ input }) => input)
    expect(await days('since=2030-01-02T00:00:00Z')).toEqual([3, 2])
    expect(await days('until=2030-01-02T00:00:00Z')).toEqual([1])
    expect(
      await days('since=2030-01-01T00:00:00.001Z&until=2030-01-03T00:00:00Z&status=queued'),
    ).toEqual([2])
    await expect(engine.runs.list({ since: 'today' })).rejects.toThrow('since is "today"')
    for (const cursor of ['1_x', `${'9'.repeat(30)}_00000000-0000-0000-0000-000000000000`]) {
      await expect(engine.runs.list({ cursor })).rejects.toThrow('earlier page')
    }
  })

  it('show each run that shares a doubt, with its parent, until the doubt is settled', async () => {
    const { engine, start } = await shop(stage(), {
      script: ['lose'],
      call: { intent: 'shared' },
      workflows: (order) => [
        workflow({ name: 'parent' }, (ctx) => ctx.child('order', order, 'books')),
      ],
    })
    const doubters = async () =>
      (await engine.runs.list({ inDoubt: true })).items.map((run) => run.workflow)
    const doubt = await untilEffect(engine, await start(), 'needs_person')
    expect(await doubters()).toEqual(['order'])
    const { id } = await engine.start('parent')
    await expect.poll(doubters).toEqual(['order', 'parent', 'order'])
    await engine.effects.confirm(doubt.id, OPERATOR)
    expect(await doubters()).toEqual([])
    await untilRun(engine, id, 'completed')
  })
})
