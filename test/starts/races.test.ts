import { workflow } from 'certeza'
import pg from 'pg'
import { expect, it, onTestFinished } from 'vitest'
import { gate, onPostgres, postgresUrl, run, times } from '../support/engine.ts'
import { openWitness, spawnWorker } from '../support/processes.ts'

const fixture = new URL('fixtures/starter.js', import.meta.url)
const job = workflow({ name: 'job' }, (_, input) => input)
const PROCESSES = 3

onPostgres('starts from several processes', (stage) => {
  /** `everywhere(make)` has every process make one start at the same moment, and gives the outcomes. */
  async function scene(work = (_report) => {}) {
    const place = stage()
    const engine = await place.open()
    const idle = []
    let arrived = () => {}
    const witness = await openWitness((report) => {
      if (report.name === 'work') return work(report)
      return new Promise((order) => {
        idle.push({ order, ...report })
        if (idle.length === PROCESSES) arrived()
      })
    })
    const allIdle = () =>
      new Promise((resolve) => {
        arrived = resolve
      })
    times(PROCESSES, () => spawnWorker(fixture, { schema: place.schema, witness }))
    await allIdle()
    async function everywhere(make) {
      for (const [index, { order }] of idle.splice(0).entries()) order(make(index))
      await allIdle()
      return idle.map(({ started }) => started)
    }
    return { engine, witness, everywhere }
  }

  it('a key or a dedupe key gives one run, and only one of several inputs wins a key', async () => {
    const { engine, witness, everywhere } = await scene()
    for (let round = 0; round < 8; round++) {
      const key = `key-${round}`
      for (const options of [{ key }, { dedupe: { key, window: '1h' } }]) {
        const starts = await everywhere(() => ({ input: 'same', options }))
        expect(new Set(starts.map(({ id }) => id)).size).toBe(1)
        expect(starts.filter(({ created }) => created)).toHaveLength(1)
      }
      const rivals = await everywhere((input) => ({ input, options: { key: `rival-${round}` } }))
      expect(rivals.map(({ code }) => code ?? 'won').sort()).toEqual([
        'conflict',
        'conflict',
        'won',
      ])
    }
    for (const { id } of (await engine.runs.list()).items) await engine.result(id)
    expect(witness.seen('work')).toHaveLength(24)
  })

  it('coalesced starts that race the finish are never lost, and their runs never overlap', async () => {
    let held = gate()
    const inside = { now: 0, most: 0 }
    const { engine, witness, everywhere } = await scene(async () => {
      inside.most = Math.max(inside.most, ++inside.now)
      await held.pass()
      inside.now--
    })
    for (let round = 0; round < 10; round++) {
      const options = { coalesce: 'k' }
      held = gate()
      const leader = await engine.start(job, 'leader', options)
      await held.reached
      const before = witness.seen('work').length
      const starts = []
      // The finish falls a little later in the starts each round.
      for (let wave = 0; wave < 3; wave++) {
        if (wave === round % 4) held.open()
        starts.push(...(await everywhere(() => ({ input: wave, options }))))
      }
      starts.push(await engine.start(job, 'last', options))
      held.open()
      const ids = new Set(starts.map(({ id }) => id))
      for (const id of ids) await engine.result(id)

      const followers = witness.seen('work').slice(before)
      expect(ids.has(leader.id)).toBe(false)
      expect(followers.map(({ id }) => id).sort()).toEqual([...ids].sort())
      expect(followers.at(-1).input).toBe('last')
      if (round % 4 === 3) expect(followers).toHaveLength(1)
    }
    expect(inside.most).toBe(1)
  })

  it('each tick of a schedule is fired by one of them', async () => {
    const { engine, witness } = await scene()
    const rules = { cron: '* * * * * *', overlap: 'allow', missed: 'all' }
    const { nextAt } = await engine.schedules.set({ name: 'often', workflow: job, ...rules })
    await witness.until('work', 3)
    const { lastAt } = await engine.schedules.pause('often')
    const { items } = await engine.runs.list()
    for (const { id } of items) await engine.result(id)
    const ticks = (lastAt - nextAt) / 1000 + 1
    expect([items.length, witness.seen('work').length]).toEqual([ticks, ticks])
  })
})

onPostgres("a start in the application's own transaction", (stage) => {
  async function begin() {
    const client = new pg.Client(postgresUrl)
    await client.connect()
    onTestFinished(() => client.end())
    await client.query('BEGIN')
    return client
  }

  it.each(['COMMIT', 'ROLLBACK'])('holds up only its own key until %s', async (end) => {
    const engine = await stage().working({ workflows: [job] })
    const transaction = await begin()
    const { id } = await engine.start(job, 'keyed', { key: 'k', transaction })
    const rival = engine.start(job, 'keyed', { key: 'k' })
    expect(await run(engine, job, 'bystander')).toBe('bystander')
    await expect(engine.runs.get(id)).rejects.toMatchObject({ code: 'not_found' })
    await transaction.query(end)

    const after = await rival
    expect([after.id === id, after.created]).toEqual([end === 'COMMIT', end === 'ROLLBACK'])
    expect(await engine.result(after.id)).toBe('keyed')
    expect((await engine.runs.list()).items).toHaveLength(2)
  })

  it('follows a coalesced run that finishes before the commit', async () => {
    const held = gate()
    const slow = workflow({ name: 'slow' }, (ctx, input) =>
      ctx.step('work', () => held.pass().then(() => input)),
    )
    const engine = await stage().working({ workflows: [slow, job] })
    await engine.start(slow, 'leader', { coalesce: 'k' })
    await held.reached
    const transaction = await begin()
    const { id } = await engine.start(slow, 'follower', { coalesce: 'k', transaction })
    held.open()
    await run(engine, job)
    await transaction.query('COMMIT')
    expect(await engine.result(id)).toBe('follower')
  })

  it('stops no other schedule by holding the key of one', async () => {
    const engine = await stage().working({ workflows: [job] })
    const transaction = await begin()
    await engine.start(job, 1, { coalesce: 'held', transaction })
    for (const name of ['held', 'free']) {
      await engine.schedules.set({ name, workflow: job, cron: '* * * * * *', overlap: 'coalesce' })
    }
    const lastAt = async (name) => (await engine.schedules.get(name)).lastAt
    await expect.poll(() => lastAt('free')).not.toBeNull()
    expect(await lastAt('held')).toBeNull()
    await transaction.query('ROLLBACK')
    await expect.poll(() => lastAt('held')).not.toBeNull()
  })
})
