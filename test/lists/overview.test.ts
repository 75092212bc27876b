import { workflow } from 'certeza'
import { expect, it } from 'vitest'
import { runGauges } from '../../src/engine/tallies/gauges.ts'
import { OPERATOR, shop, untilEffect } from '../effects/carrier.ts'
import { gate, onBothDatabases, times, untilRun } from '../support/engine.ts'
import { serve } from '../support/server.ts'
import { clockOf, fold } from './support.ts'

const ACME = { tenant: 'acme' }
const [MINUTE, HOUR] = [60_000, 3_600_000]
const idle = workflow({ name: 'idle@home', version: 2 }, () => {})

onBothDatabases('The overview', (stage) => {
  it("says what needs a person and where runs stand, of its own tenant's only", async () => {
    const place = stage()
    const inside = gate()
    const others = [
      workflow({ name: 'slow' }, (ctx) => ctx.step('slow', () => inside.pass())),
      workflow({ name: 'asks' }, (ctx) => ctx.ask('go', { title: 'Go?', choices: ['yes'] })),
    ]
    const script = ['ok', 422, 'lose', 'lose']
    const { engine, start } = await shop(place, { script, workflows: () => others })
    await untilRun(engine, await start(1, ACME), 'completed')
    await untilRun(engine, await start(2, ACME), 'failed')
    const doubt = await untilEffect(engine, await start(3, ACME), 'needs_person')
    await untilEffect(engine, await start(4, { tenant: 'other' }), 'needs_person')
    await untilRun(engine, (await engine.start('asks', 0, ACME)).id, 'waiting')
    await engine.start('slow', 0, ACME)
    await inside.reached
    const later = { ...ACME, at: new Date('2999-01-01') }
    await start(5, later)
    await engine.runs.pause(await start(6, later))
    await untilRun(engine, (await engine.runs.cancel(await start(7, later))).id, 'cancelled')
    await (await place.open({ workflows: [idle] })).start(idle, 0, ACME)

    const { api } = await serve(engine)
    const overview = () => api.ok('GET', '/overview')
    const expected = {
      period: '24h',
      attention: {
        ...{ effectsNeedingPerson: 1, effectsChecking: 0, oldestDoubtMs: expect.any(Number) },
        ...{ openTasks: 1, pausedRuns: 1, runsWithoutWorker: 1 },
      },
      runs: { backlog: 1, backlogAgeMs: expect.any(Number), scheduled: 1, running: 1, waiting: 2 },
      totals: { started: 9, completed: 1, failed: 1, cancelled: 1 },
      effects: [{ name: 'ship', runsClosed: 2, confirmed: 1, unresolved: 1 }],
    }
    await expect.poll(overview).toMatchObject(expected)
    await fold(engine)
    expect(await overview()).toMatchObject(expected)

    await engine.effects.confirm(doubt.id, OPERATOR)
    const [task] = (await engine.tasks.list(ACME)).items
    await engine.tasks.decide(task.id, { choice: 'yes', by: 'operator' })
    inside.open()
    await expect.poll(overview).toMatchObject({
      attention: { effectsNeedingPerson: 0, oldestDoubtMs: null, openTasks: 0 },
      runs: { running: 0, waiting: 0 },
      totals: { completed: 4 },
    })
  })

  it('charts each period with no gaps, and the backlog as it stood at the time', async () => {
    const engine = await stage().open({ workflows: [idle] })
    const { api, database } = await serve(engine)
    const setTime = await clockOf(engine)
    const startSome = (count) => Promise.all(times(count, () => engine.start(idle, 0, ACME)))
    await setTime('2030-01-07T09:30Z')
    await startSome(2)
    await fold(engine)
    await setTime('2030-01-10T11:58Z')
    const [first] = await startSome(3)
    await setTime('2030-01-10T12:00:30Z')
    await engine.runs.pause(first.id)
    await engine.start(idle, 0, { tenant: 'other' })

    async function chart(period) {
      const { series, bucketMs } = await api.ok('GET', `/overview?period=${period}`)
      const changes = series.filter((one, at) => one.backlog !== series[at - 1]?.backlog)
      const shown = changes.map(({ at, started, backlog }) => [at.slice(8, 16), started, backlog])
      return [series.length, bucketMs, ...shown]
    }
    for (const _ of ['before a fold', 'and after']) {
      expect(await chart('1h')).toEqual([
        60,
        MINUTE,
        ['10T11:01', 0, 2],
        ['10T11:58', 3, 5],
        ['10T12:00', 0, 4],
      ])
      expect(await chart('24h')).toEqual([
        24,
        HOUR,
        ['09T13:00', 0, 2],
        ['10T11:00', 3, 5],
        ['10T12:00', 0, 4],
      ])
      expect(await chart('7d')).toEqual([
        56,
        3 * HOUR,
        ['03T15:00', 0, 0],
        ['07T09:00', 2, 2],
        ['10T09:00', 3, 5],
        ['10T12:00', 0, 4],
      ])
      await fold(engine)
    }
    expect(await runGauges(database)).toMatchObject([
      {
        tenant: 'acme',
        workflow: 'idle@home',
        backlog: 4,
        backlogAgeMs: 74.5 * HOUR + 30_000,
        paused: 1,
      },
      { tenant: 'other', workflow: 'idle@home', backlog: 1, backlogAgeMs: 0, started: 1 },
    ])
    expect((await api.send('GET', '/overview?period=1y')).status).toBeOneOf([400, 422])
  })

  it("lists live workers to admins, and their hosts only to the installation's", async () => {
    const { engine } = await shop(stage(), { workflows: () => [idle], work: { concurrency: 7 } })
    const { api, withRole } = await serve(engine)
    const worker = {
      concurrency: 7,
      workflows: expect.arrayContaining([{ name: 'idle@home', version: 2 }]),
      effects: expect.arrayContaining(['ship']),
    }
    expect((await api.ok('GET', '/workers')).items).toMatchObject([
      { ...worker, host: expect.stringContaining(`:${process.pid}`) },
    ])
    const admin = await withRole('admin')
    expect((await admin.ok('GET', '/workers')).items).toMatchObject([{ ...worker, host: null }])
    expect((await (await withRole('operator')).send('GET', '/workers')).status).toBe(403)
    await engine.worker.stop()
    expect((await api.ok('GET', '/workers')).items).toEqual([])
  })
})
