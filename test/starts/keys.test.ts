import { workflow } from 'certeza'
import { expect, it } from 'vitest'
import { onBothDatabases, run, times, untilRun } from '../support/engine.ts'
import { withTestEngines } from '../testing/support.ts'

const echo = workflow({ name: 'echo' }, (_, input) => input)
const other = workflow({ name: 'other' }, (_, input) => input)

onBothDatabases('starting a run', (stage) => {
  it('a key is the same run, before and after it ends, for one tenant and workflow', async () => {
    const engine = await stage().working({ workflows: [echo, other] })
    const starts = await Promise.all(times(10, () => engine.start(echo, 1, { key: 'k' })))
    const { id } = starts[0]
    expect(starts).toEqual(times(10, (index) => ({ id, created: index === 0 })))
    await engine.result(id)
    expect(await engine.start(echo, 1, { key: 'k' })).toEqual({ id, created: false })

    await engine.start(echo, 2, { key: 'k', tenant: 'acme' })
    await engine.start(other, 3, { key: 'k' })
    await engine.start(echo, 4, { key: 'K' })
    await engine.start(echo, 5, { coalesce: 'k' })
    await engine.start(echo, 6, { dedupe: { key: 'k', window: '1h' } })
    expect((await engine.runs.list()).items).toHaveLength(6)
  })

  it('a key refuses a different input, alone, and the order of properties is no difference', async () => {
    const engine = await stage().working({ workflows: [echo] })
    const input = { a: 1, b: { c: new Date(5), d: [1, 2] } }
    const [first, reordered, ...changed] = await Promise.allSettled(
      [
        input,
        { b: { d: [1, 2], c: new Date(5) }, a: 1 },
        { a: 1, b: { c: new Date(5), d: [2, 1] } },
        { a: '1', b: input.b },
        undefined,
      ].map((one) => engine.start(echo, one, { key: 'k' })),
    )
    expect(reordered.value).toEqual({ id: first.value.id, created: false })
    for (const { reason } of changed) {
      expect(reason).toMatchObject({ code: 'conflict' })
      expect(reason.message).toContain(first.value.id)
    }
    expect(await engine.result(first.value.id)).toEqual(input)
  })

  it('higher priority goes first, and equal priority in order of arrival', async () => {
    const order = []
    const note = workflow({ name: 'note' }, (ctx, name) => ctx.step('note', () => order.push(name)))
    const engine = await stage().open({ workflows: [note] })
    const priorities = { low: -1, a: undefined, top: 9, b: 0, high: 1, c: undefined }
    for (const [name, priority] of Object.entries(priorities)) {
      await engine.start(note, name, { priority })
    }
    await engine.work({ concurrency: 1 })
    await expect.poll(() => order).toEqual(['top', 'high', 'a', 'b', 'c', 'low'])
  })

  it("a run started in engine.transaction exists only if it commits, with the caller's rows", async () => {
    const place = stage()
    const engine = await place.working({ workflows: [echo] })
    const orders = `${place.schema}.orders`
    await engine.transaction((transaction) => transaction.query(`CREATE TABLE ${orders} (n int)`))
    const order = (n, fail?) =>
      engine.transaction(async (transaction) => {
        await transaction.query(`INSERT INTO ${orders} VALUES ($1)`, [n])
        const started = await engine.start(echo, n, { key: 'k', transaction })
        if (fail) throw new Error('Out of stock')
        return started
      })
    await expect(order(1, true)).rejects.toThrow('Out of stock')
    expect((await engine.runs.list()).items).toEqual([])
    const { id, created } = await order(2)
    expect([created, await engine.result(id)]).toEqual([true, 2])
    const { rows } = await engine.transaction((tx) => tx.query(`SELECT n FROM ${orders}`))
    expect(rows).toEqual([{ n: 2 }])
  })

  it('bad options are refused by name, and start nothing', async () => {
    const engine = await stage().open()
    const refusals = [
      [{ key: 'a', coalesce: 'b' }, 'only one of key, dedupe and coalesce'],
      [{ key: '' }, 'key is ""'],
      [{ key: 17 }, 'key is 17'],
      [{ key: 'a\0' }, 'without NUL'],
      [{ coalesce: 'x'.repeat(256) }, '1 to 255 characters'],
      [{ dedupe: 'a' }, 'an object with key, window'],
      [{ dedupe: { key: 'a' } }, 'dedupe.window is undefined'],
      [{ at: '2030-01-01' }, 'Give a Date'],
      [{ priority: 1.5 }, 'priority is 1.5'],
      [{ prority: 1 }, 'Did you mean "priority"?'],
      [{ transaction: {} }, 'Give a pg client'],
    ]
    for (const [options, message] of refusals) {
      await expect(engine.start(echo, 1, options)).rejects.toThrow(message)
    }
    expect((await engine.runs.list()).items).toEqual([])
  })

  it('the longest key, tenant and name fit together', async () => {
    const long = (from) =>
      times(255, (n) => String.fromCharCode(from + ((n * 7919) % 9000))).join('')
    const wide = workflow({ name: long(0x4e00) }, () => 'done')
    const engine = await stage().working({ workflows: [wide] })
    expect(await run(engine, wide, 1, { tenant: long(0x5000), key: long(0x6000) })).toBe('done')
  })
})

withTestEngines('starts and time', (open) => {
  it('a dedupe window runs from the accepted start, whatever is refused inside it', async () => {
    const engine = await open({ workflows: [echo] })
    const start = (input) => engine.start(echo, input, { dedupe: { key: 'k', window: '1h' } })
    const { id } = await start('first')
    await engine.skip('50m')
    expect(await start('repeat')).toEqual({ id, created: false })
    await engine.skip('11m')
    const [second, repeat] = await Promise.all([start('second'), start('repeat')])
    expect([second.created, repeat]).toEqual([true, { id: second.id, created: false }])
    await engine.skip('50m')
    expect((await start('repeat')).id).toBe(second.id)
    expect([await engine.result(id), await engine.result(second.id)]).toEqual(['first', 'second'])
  })

  it('a run with `at` waits for that time, and one whose time is past starts now', async () => {
    const engine = await open({ workflows: [echo], now: new Date('2030-01-01') })
    const at = new Date('2031-06-01')
    const { id } = await engine.start(echo, 'later', { at })
    const past = await engine.start(echo, 'past', { at: new Date('2001-01-01') })
    await engine.skip(new Date('2031-05-31T23:00Z'))
    await untilRun(engine, past.id, 'completed')
    expect((await engine.runs.get(id)).waitingFor).toEqual([
      { kind: 'timer', step: null, until: at },
    ])
    await engine.skip(at)
    expect(await engine.runs.get(id)).toMatchObject({ status: 'completed', output: 'later' })
  })
})
