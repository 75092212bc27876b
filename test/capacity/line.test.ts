import { capacity, workflow } from 'certeza'
import { expect, it } from 'vitest'
import { gate, onBothDatabases, onPostgres, run, times, untilRun } from '../support/engine.ts'
import { caller, forStepsAndEffects, join, positionOf, provider, results } from './support.ts'

const one = capacity({ name: 'one', slots: 1 })

onBothDatabases("a capacity's line", (stage) => {
  /** One slot, taken by the run `first`. */
  async function occupied(kind) {
    const inside = provider()
    const { flow, code } = caller(kind, one, inside.work)
    const place = stage()
    const engine = await place.working(code)
    const { id: first } = await engine.start(flow, 'first')
    await inside.until(1)
    return { engine, flow, inside, first, place }
  }

  forStepsAndEffects((kind) => {
    it('serves tenants in turn, each in order of arrival, just as the positions said', async () => {
      const { engine, flow, inside } = await occupied(kind)
      const names = ['a1', 'a2', 'a3', 'z1', 'm1', 'z2', 'a4']
      const ids = []
      for (const name of names) ids.push(await join(engine, flow, name, { tenant: name[0] }))
      const predicted = []
      for (const [index, id] of ids.entries()) {
        predicted[(await positionOf(engine, id)) - 1] = names[index]
      }
      expect(predicted).toEqual(['m1', 'z1', 'a1', 'z2', 'a2', 'a3', 'a4'])
      expect((await engine.tenant('z').capacities.line('one')).items).toEqual([
        { position: 2, tenant: 'z', runId: ids[3], step: 'call' },
        { position: 4, tenant: 'z', runId: ids[5], step: 'call' },
      ])
      inside.open()
      await results(engine, ids)
      expect(inside.entered).toEqual(['first', ...predicted])
    })

    it('closes up over cancelled and paused runs, and a resumed one has its old place', async () => {
      const { engine, flow, inside } = await occupied(kind)
      const ids = []
      for (const name of 'abcde') ids.push(await join(engine, flow, name))
      const [a, b, c, d, e] = ids
      await engine.runs.cancel(a)
      await engine.runs.pause(b)
      await engine.runs.pause(c)
      await expect.poll(() => positionOf(engine, d)).toBe(1)
      await engine.runs.resume(c)
      await expect.poll(() => positionOf(engine, c)).toBe(1)
      inside.open()
      await results(engine, [c, d, e])
      await engine.runs.resume(b)
      await engine.result(b)
      expect(inside.entered).toEqual(['first', 'c', 'd', 'e', 'b'])
      await expect.poll(() => engine.capacities.get('one')).toMatchObject({ inUse: 0, waiting: 0 })
    })

    it('goes past runs whose version no worker has, and serves them when it is back', async () => {
      const { engine, flow, inside, place } = await occupied(kind)
      const old = caller(kind, one, inside.work, 2)
      const leaving = await place.working(old.code)
      const stranded = await join(engine, old.flow, 'stranded')
      await leaving.worker.stop()
      const next = await join(engine, flow, 'next')
      expect(await positionOf(engine, next)).toBe(1)
      inside.open()
      await engine.result(next)
      await place.working(old.code)
      await engine.result(stranded)
      expect(inside.entered).toEqual(['first', 'next', 'stranded'])
    })
  })

  it('takes the slot back from a step whose run is cancelled', async () => {
    const started = gate()
    const { flow, code } = caller('step', one, async (name, { abortSignal }) => {
      if (name === 'next') return name
      void started.pass()
      await new Promise((_, reject) => abortSignal.addEventListener('abort', reject))
    })
    const engine = await stage().working(code)
    const { id } = await engine.start(flow, 'hung')
    await started.reached
    const next = await join(engine, flow, 'next')
    await engine.runs.cancel(id)
    expect(await engine.result(next)).toBe('next')
  })

  it('takes the slot back from a step that timed out, and the place from the loser of a race', async () => {
    const inside = provider()
    const retry = { attempts: 1 }
    const hang = workflow({ name: 'hang' }, (ctx, timeout) =>
      Promise.race([
        ctx.step('call', () => inside.work(timeout), { capacity: one, timeout, retry }),
        ctx.waitForSignal('enough'),
      ]),
    )
    const engine = await stage().working({ workflows: [hang] })
    await expect(run(engine, hang, '50ms')).rejects.toThrow('timed out')
    const { id: holder } = await engine.start(hang, '1h')
    await inside.until(2)
    const { id: loser } = await engine.start(hang, '2h')
    await expect.poll(() => engine.capacities.get('one')).toMatchObject({ waiting: 1 })
    await engine.signal(loser, 'enough')
    await engine.result(loser)
    expect(await engine.capacities.get('one')).toMatchObject({ inUse: 1, waiting: 0 })
    inside.open()
    await engine.result(holder)
    expect(inside.entered).toEqual(['50ms', '1h'])
  })

  it("is not lost to a step when the run's former owner leaves late", async () => {
    const [former, holder] = [gate(), gate()]
    const place = stage()
    // The declaration used last applies, which shows when the former owner has left.
    const marked = capacity({ name: 'one', slots: 1, rate: { count: 99, per: 1 } })
    const before = caller('step', marked, former.pass)
    const first = await place.working(before.code)
    const { id } = await first.start(before.flow, 'moved')
    await former.reached
    const stopped = first.worker.stop({ timeout: 0 })
    await expect.poll(async () => (await first.runs.get(id)).status).not.toBe('running')

    const after = caller('step', one, (name) => name)
    const other = caller('step', one, () => holder.pass(), 2)
    const engine = await place.working(other.code)
    // The former owner's slot runs out and goes to another, so the new owner has to wait in the line.
    await engine.transaction((tx) => tx.query(`DELETE FROM ${place.schema}.capacity_tickets`))
    await engine.start(other.flow, 'holder')
    await holder.reached
    await place.working(after.code)
    await untilRun(engine, id, { waitingFor: [{ kind: 'capacity', position: 1 }] })
    former.open()
    await stopped
    await expect.poll(() => engine.capacities.get('one')).toMatchObject({ rate: { count: 99 } })
    expect(await positionOf(engine, id)).toBe(1)
    holder.open()
    expect(await engine.result(id)).toBe('moved')
  })

  it('takes many concurrent steps of one run, each once and in order', async () => {
    const three = capacity({ name: 'three', slots: 3 })
    const inside = provider()
    const load = { now: 0, most: 0 }
    async function read(page) {
      load.most = Math.max(load.most, ++load.now)
      return inside.work(page).finally(() => load.now--)
    }
    const pages = workflow({ name: 'pages' }, (ctx) =>
      Promise.all(
        times(60, (page) => ctx.step(`page:${page}`, () => read(page), { capacity: three })),
      ),
    )
    const engine = await stage().working({ workflows: [pages] })
    const { id } = await engine.start(pages)
    await inside.until(3)
    const { waitingFor } = await engine.runs.get(id)
    expect(waitingFor.toSorted((a, b) => a.position - b.position)).toEqual(
      times(57, (n) => ({
        kind: 'capacity',
        capacity: 'three',
        step: `page:${n + 3}`,
        position: n + 1,
      })),
    )
    inside.open()
    expect(await engine.result(id)).toEqual(times(60, (page) => page))
    expect([inside.entered.length, load.most]).toEqual([60, 3])
  })

  it('is shown by engine.capacities, a page at a time', async () => {
    const { engine, flow, inside, place } = await occupied('step')
    const ids = []
    for (const name of 'abc') ids.push(await join(engine, flow, name))
    const paced = caller(
      'step',
      capacity({ name: 'paced', rate: { count: 5, per: '1s' } }),
      () => 1,
      2,
    )
    await run(await place.working(paced.code), paced.flow)

    const page = await engine.capacities.list({ limit: 1 })
    expect(page.items).toEqual([
      { name: 'one', slots: 1, rate: null, inUse: 1, waiting: 3, heldUntil: null },
    ])
    expect(await engine.capacities.list({ cursor: page.next })).toMatchObject({
      items: [{ name: 'paced', slots: null, rate: { count: 5, perMs: 1000 } }],
      next: null,
    })
    const { next } = await engine.capacities.line('one', { limit: 2 })
    expect(await engine.capacities.line('one', { cursor: next })).toEqual({
      items: [{ position: 3, tenant: 'default', runId: ids[2], step: 'call' }],
      next: null,
    })
    await expect(engine.capacities.line('two')).rejects.toMatchObject({ code: 'not_found' })
    await expect(engine.capacities.line('one', { cursor: 'x' })).rejects.toThrow('cursor is "x"')
    inside.open()
  })
})

onPostgres("a capacity's line", (stage) => {
  it("goes on without a run that someone's open transaction holds, and serves it afterwards", async () => {
    const inside = provider()
    const { flow, code } = caller('step', one, inside.work)
    const engine = await stage().working(code)
    await engine.start(flow, 'first')
    await inside.until(1)
    const held = await join(engine, flow, 'held')
    const behind = await join(engine, flow, 'behind')
    await engine.transaction(async (transaction) => {
      await engine.runs.pause(held, { transaction })
      inside.open()
      await engine.result(behind, { timeout: '30s' })
    })
    await engine.runs.resume(held)
    await engine.result(held)
    expect(inside.entered).toEqual(['first', 'behind', 'held'])
  })

  it('tells a run of its turn once the transaction that held it has rolled back', async () => {
    const inside = provider()
    const { flow, code } = caller('step', one, inside.work)
    const engine = await stage().working(code)
    const first = await engine.start(flow, 'first')
    await inside.until(1)
    const held = await join(engine, flow, 'held')
    const holding = engine.transaction(async (transaction) => {
      await engine.signal(held, 'unrelated', null, { transaction })
      inside.open()
      await engine.result(first.id)
      await expect.poll(() => engine.capacities.get('one')).toMatchObject({ waiting: 0 })
      throw new Error('changed my mind')
    })
    await expect(holding).rejects.toThrow('changed my mind')
    expect(await engine.result(held, { timeout: '30s' })).toBe('held')
  })
})

it.each([
  [{ name: 'ocr' }, 'needs slots, a rate or both'],
  [{ name: 'ocr', slots: 0 }, 'slots of capacity "ocr" is 0'],
  [{ name: 'ocr', slot: 1 }, 'Did you mean "slots"?'],
  [{ name: 'ocr', rate: { count: 5 } }, 'rate.per of capacity "ocr" is undefined'],
  [{ name: '', slots: 1 }, "A capacity's name"],
])('capacity(%j) is refused', (options, message) => {
  expect(() => capacity(options)).toThrow(message)
})
