import { PermanentError, workflow } from 'certeza'
import { expect, it } from 'vitest'
import { z } from 'zod'
import { onBothDatabases } from '../support/engine.ts'
import { withTestEngines } from '../testing/support.ts'

const report = workflow({ name: 'report' }, (ctx, input) => ctx.sleep('work', input ?? 0))

/** When each run was started, to the minute in UTC, oldest first. */
async function startTimes(client) {
  const { items } = await client.runs.list()
  return items.map(({ createdAt }) => createdAt.toISOString().slice(5, 16)).sort()
}

withTestEngines('a cron schedule', (open) => {
  const from = (now) => open({ workflows: [report], now: new Date(now) })

  it('fires 02:30 in Madrid once on each night that the clocks change', async () => {
    const engine = await from('2027-03-26T12:00Z')
    const nightly = { name: 'nightly', workflow: report, cron: '30 2 * * *' }
    await engine.schedules.set({ ...nightly, timeZone: 'Europe/Madrid' })
    await engine.skip('3d')
    await engine.schedules.pause('nightly')
    await engine.skip(new Date('2027-10-29T12:00Z'))
    await engine.schedules.resume('nightly')
    // Between the two 02:30s, a deploy sets it again.
    await engine.skip(new Date('2027-10-31T01:10Z'))
    await engine.schedules.delete('nightly')
    await engine.schedules.set({ ...nightly, timeZone: 'Europe/Madrid' })
    await engine.skip('2d')
    expect(await startTimes(engine)).toEqual([
      ...['03-27T01:30', '03-28T01:00', '03-29T00:30'],
      ...['10-30T00:30', '10-31T00:30', '11-01T01:30'],
    ])
  })

  it.each([
    ['0,30 2 * * *', ['03-28T01:00', '03-29T00:00', '03-29T00:30']],
    ['*/20 2 * * *', ['03-28T01:00', '03-29T00:00', '03-29T00:20', '03-29T00:40']],
    ['0 2,14 * * *', ['03-28T01:00', '03-28T12:00', '03-29T00:00']],
    ['0 2,3 * * *', ['03-28T01:00', '03-29T00:00', '03-29T01:00']],
    ['30 2,3 * * 0', ['03-28T01:00', '03-28T01:30']],
    ['30 2 * * 1', ['03-29T00:30']],
  ])('fires once at the change for all the times of %s that Madrid skips', async (cron, ticks) => {
    const engine = await from('2027-03-27T20:00Z')
    await engine.schedules.set({ name: 'night', workflow: report, cron, timeZone: 'Europe/Madrid' })
    await engine.skip('30h')
    expect(await startTimes(engine)).toEqual(ticks)
  })

  it.each([
    ['0,30 2 * * *', ['10-31T00:00', '10-31T00:30']],
    ['0 2,3 * * *', ['10-31T00:00', '10-31T02:00']],
    ['30 * * * *', ['10-31T00:30', '10-31T01:30', '10-31T02:30']],
  ])('fires %s the right number of times in the hour that Madrid repeats', async (cron, ticks) => {
    const engine = await from('2027-10-30T23:50Z')
    await engine.schedules.set({ name: 'night', workflow: report, cron, timeZone: 'Europe/Madrid' })
    await engine.skip('3h')
    expect(await startTimes(engine)).toEqual(ticks)
  })

  it("skips a tick while a rerun of the last tick's run is live", async () => {
    let failures = 2
    const flaky = workflow({ name: 'flaky' }, async (ctx) => {
      await ctx.step('check', () => {
        if (failures-- > 0) throw new PermanentError('not yet')
      })
      await ctx.sleep('work', '90m')
    })
    const engine = await open({ workflows: [flaky], now: new Date('2030-01-01T00:50Z') })
    await engine.schedules.set({ name: 'hourly', workflow: flaky, cron: '0 * * * *' })
    await engine.skip('20m')
    const { id } = await engine.runs.rerun((await engine.schedules.get('hourly')).lastRunId)
    await engine.settle()
    await engine.runs.rerun(id)
    await engine.skip('2h')
    expect(await engine.schedules.get('hourly')).toMatchObject({
      lastSkippedAt: new Date('2030-01-01T02:00Z'),
      lastAt: new Date('2030-01-01T03:00Z'),
    })
  })

  it('follows its own zone, tenant and rule for a run that is still live', async () => {
    const engine = await from('2030-01-01T00:10Z')
    const hourly = { name: 'hourly', workflow: report, input: '150m', cron: '0 * * * *' }
    const set = (tenant, more) => engine.tenant(tenant).schedules.set({ ...hourly, ...more })
    const hours = async (tenant) =>
      (await startTimes(engine.tenant(tenant))).map((at) => at.slice(6))
    await set('skip')
    await set('allow', { overlap: 'allow' })
    await set('coalesce', { overlap: 'coalesce' })
    await set('india', { cron: '0 9 * * *', timeZone: 'Asia/Kolkata' })
    await engine.skip('5h')
    expect(await hours('skip')).toEqual(['01:00', '04:00'])
    expect(await hours('allow')).toEqual(['01:00', '02:00', '03:00', '04:00', '05:00'])
    expect(await hours('coalesce')).toEqual(['01:00', '02:00', '04:00'])
    expect(await hours('india')).toEqual(['03:30'])
    expect(await engine.tenant('skip').schedules.get('hourly')).toMatchObject({
      lastAt: new Date('2030-01-01T04:00Z'),
      lastSkippedAt: new Date('2030-01-01T05:00Z'),
      nextAt: new Date('2030-01-01T06:00Z'),
    })
    expect((await engine.schedules.list()).items).toEqual([])
  })

  it('can be paused, set again, resumed and deleted, and makes up no tick of the pause', async () => {
    const engine = await from('2030-01-01T00:10Z')
    const hourly = { name: 'hourly', workflow: 'report', cron: '0 * * * *' }
    await engine.schedules.set(hourly)
    await engine.skip('1h')
    await engine.schedules.pause('hourly')
    const changed = await engine.schedules.set({ ...hourly, cron: '20 * * * *', input: 5 })
    expect(changed).toMatchObject({ paused: true, nextAt: null, input: 5 })
    await engine.skip('3h')
    await engine.schedules.resume('hourly')
    await engine.skip('30m')
    await engine.schedules.set({ ...hourly, cron: '50 * * * *' })
    await engine.skip('1h')
    await engine.schedules.delete('hourly')
    await engine.skip('3h')
    expect(await startTimes(engine)).toEqual(['01-01T01:00', '01-01T04:20', '01-01T04:50'])
    for (const call of ['get', 'pause', 'resume']) {
      await expect(engine.schedules[call]('hourly')).rejects.toMatchObject({ code: 'not_found' })
    }
  })
})

onBothDatabases('cron schedules', (stage) => {
  const change = (engine, schema, set) =>
    engine.transaction((tx) => tx.query(`UPDATE ${schema}.schedules SET ${set}`))
  const yearly = { workflow: report, cron: '0 0 1 1 *' }

  it('treat the ticks of an outage by their rule, even if set again at start-up', async () => {
    const place = stage()
    const engine = await place.open({ workflows: [report] })
    const rules = { latest: {}, skip: { missed: 'skip' }, all: { missed: 'all', overlap: 'allow' } }
    const setAll = () =>
      Promise.all(
        Object.entries(rules).map(([name, rule]) =>
          engine.tenant(name).schedules.set({ name: 'yearly', ...yearly, ...rule }),
        ),
      )
    const [{ nextAt }] = await setAll()
    // As if no worker had run since 1900, which is more ticks than one commit takes.
    await change(engine, place.schema, `next_at = '1900-01-01T00:00Z'`)
    await setAll()
    await engine.work()
    const counts = {}
    for (const name of Object.keys(rules)) {
      const tenant = engine.tenant(name)
      await expect.poll(() => tenant.schedules.get('yearly')).toMatchObject({ nextAt })
      counts[name] = (await tenant.runs.list({ limit: 1000 })).items.length
    }
    const year = nextAt.getUTCFullYear()
    expect(counts).toEqual({ latest: 1, skip: 0, all: year - 1900 })
    const { lastAt } = await engine.tenant('latest').schedules.get('yearly')
    expect(lastAt).toEqual(new Date(Date.UTC(year - 1, 0)))
  })

  it('go on when one of them cannot fire, which is paused and reported', async () => {
    const place = stage()
    const engine = await place.open({ workflows: [report] })
    for (const name of ['a', 'b', 'c']) await engine.schedules.set({ name, ...yearly })
    const unknownZone = `time_zone = CASE name WHEN 'b' THEN 'Europe/Atlantis' ELSE time_zone END`
    await change(engine, place.schema, `next_at = '2000-01-01T00:00Z', ${unknownZone}`)
    await engine.work()
    await expect.poll(async () => (await engine.runs.list()).items).toHaveLength(2)
    const { next, items } = await engine.schedules.list({ limit: 2 })
    expect(items.map(({ paused }) => paused)).toEqual([false, true])
    expect((await engine.schedules.list({ cursor: next })).items).toMatchObject([{ name: 'c' }])
    expect(place.errors.splice(0).map(String)).toEqual([
      expect.stringMatching(/Schedule "b" of tenant "default" was paused.*Europe\/Atlantis/),
    ])
  })

  it('refuse bad times, zones, rules and input, and keep what was there', async () => {
    const strict = workflow({ name: 'strict', input: z.number() }, () => {})
    const engine = await stage().open({ workflows: [report] })
    const before = await engine.schedules.set({ name: 'yearly', ...yearly })
    const refusals = [
      [{ cron: '* * * *' }, 'Give five fields'],
      [{ cron: '61 * * * *' }, 'cron is "61 * * * *"'],
      [{ cron: '2099-01-01T00:00:00' }, 'Give five fields'],
      [{ cron: '0 0 31 2 *' }, 'names no time to come'],
      [{ cron: undefined }, 'cron is undefined'],
      [{ timeZone: 'Madrid' }, 'an IANA time zone'],
      [{ timezone: 'UTC' }, 'Did you mean "timeZone"?'],
      [{ overlap: 'alow' }, 'Did you mean "allow"?'],
      [{ missed: 'all' }, "needs overlap: 'allow'"],
      [{ workflow: 'reprot' }, 'Did you mean "report"?'],
      [{ workflow: strict, input: 'one' }, 'The input of workflow "strict"'],
    ]
    for (const [fault, message] of refusals) {
      const setting = engine.schedules.set({ name: 'yearly', ...yearly, ...fault })
      await expect(setting).rejects.toThrow(message)
    }
    expect((await engine.schedules.list()).items).toEqual([before])
  })
})
