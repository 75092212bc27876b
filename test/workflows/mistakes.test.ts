import { setTimeout as sleep } from 'node:timers/promises'
import { CertezaError, capacity, createEngine, effect, workflow } from 'certeza'
import { describe, expect, it } from 'vitest'
import { z } from 'zod'
import { onBothDatabases, onPostgres, run, times } from '../support/engine.ts'

const good = workflow({ name: 'good' }, (ctx) => ctx.step('fine', () => 'fine'))
const unregistered = effect({ name: 'mail', send: async () => {} })

describe('A mistake in a declaration names its cause and the way out', () => {
  it.each(
    [
      [
        () => workflow({ name: 'a', verison: 2 }, () => {}),
        /no option "verison". Did you mean "version"/,
      ],
      [() => workflow({ name: '' }, () => {}), /name is "". Give text of 1 to 255/],
      [() => workflow({ name: 'a', version: 1.5 }, () => {}), /Give a whole number/],
      [() => workflow({ name: 'a', input: {} }, () => {}), /Give a Standard Schema/],
      [() => workflow({ name: 'a' }), /body of workflow "a" is undefined. Give a function/],
      [
        () => effect({ name: 'a', send() {}, contract: { keyLifeTime: '1h' } }),
        /Did you mean "keyLifetime"/,
      ],
      [
        () => effect({ name: 'a', send() {}, timeout: '10 secs' }),
        /timeout of effect "a" is "10 secs"/,
      ],
      [() => capacity({ name: 'ocr' }), /needs slots, a rate or both/],
      [() => createEngine({}), /database option is missing. Give a postgres:\/\/ URL/],
      [() => createEngine({ database: './data' }), /\{ folder: /],
      [() => createEngine({ databse: 'postgres://' }), /Did you mean "database"/],
      [() => createEngine({ database: 'postgres://', schema: 'a"b' }), /lower-case letters/],
      [
        () =>
          createEngine({
            database: 'postgres://',
            workflows: [good, workflow({ name: 'good' }, () => {})],
          }),
        /Two different workflows/,
      ],
    ].map(([mistake, message]) => ({ mistake, message })),
  )('$message', async ({ mistake, message }) => {
    const error = await (async () => mistake())().catch((thrown) => thrown)
    expect(error).toBeInstanceOf(CertezaError)
    expect(error).toMatchObject({ code: 'invalid_option', message: expect.stringMatching(message) })
  })
})

onBothDatabases('A mistake', (stage) => {
  it('in a workflow fails its run with the cause, and harms no other run', async () => {
    const mistakes = [
      [
        (ctx) => ctx.step('a', () => 1, { retries: 3 }),
        /no option "retries". Did you mean "retry"/,
      ],
      [(ctx) => ctx.step('a', () => 1, { retry: { attemps: 3 } }), /Did you mean "attempts"/],
      [(ctx) => ctx.step('a', () => 1, { timeout: 'soon' }), /timeout of step "a" is "soon"/],
      [(ctx) => ctx.step('a', () => 1, { capacity: 'ocr' }), /Give what capacity\(/],
      [(ctx) => ctx.step(() => 1), /The name of a step is \[Function/],
      [(ctx) => ctx.sleep('a', '2 days'), /sleep "a" is "2 days".*'7d'/],
      [(ctx) => ctx.sleep('a', new Date('never')), /Invalid Date/],
      [
        (ctx) => ctx.step('a', () => 'x'.repeat(2_000_000)),
        /result of step "a".*1 MiB.*engine\.blobs/,
      ],
      [
        (ctx) => ctx.step('a', () => ({ close() {} })),
        /result of step "a" cannot be stored \(at \.close\)/,
      ],
      [() => 'x'.repeat(2_000_000), /output of workflow "flow".*1 MiB/],
      [(ctx) => ctx.effect('a', unregistered), /"mail" is not registered. Add it to createEngine/],
      [(ctx) => ctx.step('a', () => ctx.step('b', () => 1)), /"b" was called from inside a step/],
      [
        (ctx) => ctx.step('a', () => sleep(50).then(() => ctx.sleep('b', 1))),
        /"b" was called from inside a step/,
      ],
      [() => null.length, /Cannot read properties of null/],
      [() => Promise.reject(undefined), /undefined/],
      [
        () => Promise.reject(Object.assign(new Error(), { message: { toString: 1 } })),
        /could not be read/,
      ],
      [
        () => Promise.reject(Object.defineProperty(new Error(), 'cause', { get: () => null.x })),
        /could not be read/,
      ],
      [
        async (ctx) => {
          for (;;) await ctx.step('a', () => 1, { retries: 3 }).catch(() => {})
        },
        /no option "retries"/,
      ],
      [
        (ctx) => {
          for (;;) ctx.now()
        },
        /50000 calls/,
      ],
    ]
    const flow = workflow({ name: 'flow' }, (ctx, index) => mistakes[index][0](ctx))
    const engine = await stage().working({ workflows: [flow, good] })
    const outcomes = await Promise.all(
      mistakes.flatMap((_, index) => [
        run(engine, flow, index).catch(({ message }) => message),
        run(engine, good),
      ]),
    )
    expect(outcomes).toEqual(
      mistakes.flatMap(([, message]) => [expect.stringMatching(message), 'fine']),
    )
  })

  it('in a start is refused before anything is stored', async () => {
    const order = workflow(
      { name: 'order', input: z.object({ lines: z.array(z.object({ quantity: z.number() })) }) },
      () => {},
    )
    const engine = await stage().open({ workflows: [order, good] })
    const refusals = [
      [
        engine.start(order, { lines: [{ quantity: 'two' }] }),
        'invalid_input',
        /"order" is not valid. lines\.0\.quantity: /,
      ],
      [engine.start(good, 'x'.repeat(2_000_000)), 'too_large', /engine\.blobs/],
      [engine.start(good, null, { tennant: 'a' }), 'invalid_option', /Did you mean "tenant"/],
      [engine.start(good, null, { tenant: 'a\0' }), 'invalid_option', /without NUL/],
      [engine.start('ordre'), 'not_found', /Did you mean "order"/],
      [engine.start(() => {}), 'invalid_option', /Give what workflow\(/],
      [engine.result('17'), 'not_found', /no run with the id "17"/],
      [engine.result(crypto.randomUUID()), 'not_found', /no run with the id/],
      [engine.work({ concurrency: 0 }), 'invalid_option', /concurrency is 0/],
      [engine.work({ lease: '1ms' }), 'invalid_option', /from 200ms/],
    ]
    const errors = await Promise.all(refusals.map(([refused]) => refused.catch((error) => error)))
    expect(errors).toMatchObject(
      refusals.map(([, code, message]) => ({ code, message: expect.stringMatching(message) })),
    )
    expect((await engine.runs.list()).items).toEqual([])
  })

  it('of forgetting the worker is named when the result times out', async () => {
    const engine = await stage().open({ workflows: [good] })
    const { id } = await engine.start(good)
    await expect(engine.result(id, { timeout: 50 })).rejects.toThrow(
      /did not end within 50ms.*a worker is running/,
    )
    expect((await engine.runs.get(id)).waitingFor).toEqual([
      { kind: 'worker', step: null, available: false },
    ])
  })

  it('of not awaiting an effect is reported, since nothing is sent', async () => {
    const flow = workflow({ name: 'flow' }, (ctx) => void ctx.effect('thanks', unregistered))
    const heard = []
    const onError = ({ message }) => heard.push(message)
    await run(await stage().working({ workflows: [flow], effects: [unregistered], onError }), flow)
    expect(heard).toEqual([expect.stringContaining('without awaiting effect "thanks"')])
  })

  it('of starting without end does not keep an engine from closing', async () => {
    const engine = await stage().open({ workflows: [good] })
    const starting = times(2, async (n) => {
      await sleep(n)
      for (;;) await engine.start(good)
    })
    const stopped = Promise.all(starting.map((loop) => loop.catch(({ code }) => code)))
    await sleep(50)
    await engine.close()
    expect(await stopped).toEqual(['closed', 'closed'])
  })

  it('of using a closed engine says so, and starts made before it are kept', async () => {
    const { open } = stage()
    const engine = await open({ workflows: [good] })
    const [{ id }] = await Promise.all([engine.start(good), engine.close()])
    await expect(engine.start(good)).rejects.toMatchObject({ code: 'closed' })
    await expect(engine.result(id)).rejects.toMatchObject({ code: 'closed' })
    expect((await (await open()).runs.get(id)).status).toBe('queued')
  })

  it("is not made by an input that the schema reshapes: the workflow gets the schema's output", async () => {
    const flow = workflow(
      { name: 'flow', input: z.string().transform((text) => text.length) },
      (_, length) => length,
    )
    expect(await run(await stage().working({ workflows: [flow] }), flow, 'four')).toBe(4)
  })
})

onPostgres('A run of many steps', (stage) => {
  it('may have 50,000 of them, and past that fails naming the way out', async () => {
    const flow = workflow(
      { name: 'flow' },
      async (ctx, count) =>
        (await Promise.all(times(count, (n) => ctx.step(`s${n}`, () => 1)))).length,
    )
    const engine = await stage().working({ workflows: [flow] })
    expect(await run(engine, flow, 50_000)).toBe(50_000)
    await expect(run(engine, flow, 50_001)).rejects.toThrow(/50000 calls.*child runs/)
  })
})
