import { setTimeout as sleep } from 'node:timers/promises'
import { effect, PermanentError, StepError, workflow } from 'certeza'
import { createTestEngine } from 'certeza/testing'
import fc from 'fast-check'
import { describe, expect, it, onTestFinished } from 'vitest'
import {
  gate,
  onBothDatabases,
  onPostgres,
  query,
  run,
  times,
  untilRun,
} from '../support/engine.ts'

const nothing = effect({ name: 'nothing', send: async () => {} })
const idle = workflow({ name: 'idle' }, () => {})

onBothDatabases('Replay', (stage) => {
  /** What `body` gives on its first pass, and when another engine replays it. */
  async function bothPasses(body) {
    const passes = []
    const flow = workflow({ name: 'flow' }, async (ctx) => {
      passes.push(await body(ctx))
      await ctx.waitForSignal('go')
    })
    const { working } = stage()
    const first = await working({ workflows: [flow] })
    const { id } = await first.start(flow)
    await untilRun(first, id, { status: 'waiting', waitingFor: [{ kind: 'signal' }] })
    await first.close()
    const second = await working({ workflows: [flow] })
    await second.signal(id, 'go')
    await second.result(id)
    expect(passes.length).toBeGreaterThanOrEqual(2)
    return [passes[0], passes.at(-1), (await second.runs.history(id)).items]
  }

  it('never runs a finished step again', async () => {
    let calls = 0
    const [first, second] = await bothPasses((ctx) => ctx.step('count', () => ++calls))
    expect([first, second, calls]).toEqual([1, 1, 1])
  })

  it('gives a Date, and every other type, as the first pass did', async () => {
    const value = {
      at: new Date(0),
      big: 10n ** 30n,
      map: new Map([[1, new Set([2])]]),
      bytes: Uint8Array.of(0, 255),
      none: undefined,
    }
    const [first, second] = await bothPasses((ctx) => ctx.step('make', () => value))
    expect(first).toStrictEqual(value)
    expect(first).not.toBe(value)
    expect(second).toStrictEqual(value)
  })

  it('throws the same StepError as the first pass did', async () => {
    class Declined extends PermanentError {
      code = 'card'
    }
    const [first, second] = await bothPasses((ctx) =>
      ctx.step('charge', () => Promise.reject(new Declined('no'))).catch((error) => error),
    )
    for (const error of [first, second]) {
      expect(error).toBeInstanceOf(StepError)
      expect(error).toMatchObject({
        step: 'charge',
        attempts: 1,
        cause: { name: 'PermanentError', code: 'card' },
      })
      expect(error.cause).not.toBeInstanceOf(Declined)
    }
  })

  it('gives the same now() and random()', async () => {
    const [first, second] = await bothPasses(async (ctx) => {
      const before = [ctx.now(), ctx.random(), ctx.random()]
      await ctx.sleep('nap', 30)
      return [...before, ctx.now()]
    })
    expect(second).toEqual(first)
    expect(first[1]).not.toBe(first[2])
    expect(first[3] - first[0]).toBeGreaterThanOrEqual(30)
  })

  it('is not disturbed by now() inside steps that run side by side', async () => {
    const [first, second] = await bothPasses((ctx) =>
      Promise.all(times(40, (n) => ctx.step(`s${n}`, () => sleep(n).then(() => ctx.now())))),
    )
    expect(second).toEqual(first)
  })

  it('gives a race to the same winner, although the loser has finished too', async () => {
    const slow = gate()
    const [first, second] = await bothPasses(async (ctx) => {
      const steps = [
        ctx.step('slow', () => slow.pass().then(() => 'slow')),
        ctx.step('quick', () => 'quick'),
      ]
      const winner = await Promise.race(steps)
      await ctx.step('release', () => slow.open())
      return [winner, await Promise.all(steps)]
    })
    expect([first, second]).toEqual(times(2, () => ['quick', ['slow', 'quick']]))
  })

  it('gives nested Promise.all the same results, in the same order, after a restart', async () => {
    const delays = fc.sample(fc.nat(25), { seed: 7, numRuns: 48 })
    const [first, second] = await bothPasses(async (ctx) => {
      const order = []
      const leaf = async (n) => {
        // What the second step sees depends on how far the other branches have got.
        order.push(await ctx.step(`a${n}`, () => sleep(delays[n], n)))
        const seen = order.length
        order.push(await ctx.step(`b${n}`, () => sleep(delays[n + 24], n)))
        return seen
      }
      return [
        await Promise.all(times(4, (i) => Promise.all(times(6, (j) => leaf(i * 6 + j))))),
        order,
      ]
    })
    expect(first[1]).toHaveLength(48)
    expect(second).toEqual(first)
  })

  it('numbers the repeats of a name, around names that look numbered', async () => {
    let calls = 0
    const [first, second, history] = await bothPasses(async (ctx) => {
      const values = []
      for (const name of ['poll', 'poll#2', 'poll', 'poll#3', 'poll'])
        values.push(await ctx.step(name, () => ++calls))
      return values
    })
    expect([first, second]).toEqual(times(2, () => [1, 2, 3, 4, 5]))
    const steps = history.filter(({ kind }) => kind === 'step').map(({ step }) => step)
    expect(steps).toEqual(['poll', 'poll#2', 'poll#3', 'poll#3#2', 'poll#4'])
  })

  it("keeps a race's loser armed, so that it takes the next signal", async () => {
    const flow = workflow({ name: 'flow' }, async (ctx) => {
      const loser = ctx.waitForSignal('scan')
      await Promise.race([loser, ctx.sleep('patience', 0)])
      const later = await ctx.waitForSignal('scan')
      return [(await loser).payload, later.payload]
    })
    const engine = await stage().working({ workflows: [flow] })
    const { id } = await engine.start(flow)
    await untilRun(engine, id, { waitingFor: [{ step: 'scan' }, { step: 'scan#2' }] })
    for (const payload of [1, 2]) await engine.signal(id, 'scan', payload)
    expect(await engine.result(id)).toEqual([1, 2])
  })

  it.each([
    ['concurrent steps', (ctx) => Promise.all(times(2, () => ctx.step('a', () => 1)))],
    ['effects', (ctx) => ctx.effect('a', nothing).then(() => ctx.effect('a', nothing))],
    ['children', (ctx) => ctx.child('a', idle).then(() => ctx.child('a', idle))],
  ])('needs the names of %s to be unique in the run', async (_, body) => {
    const flow = workflow({ name: 'flow' }, body)
    const engine = await stage().working({ workflows: [flow, idle], effects: [nothing] })
    await expect(run(engine, flow)).rejects.toThrow('both named "a". Give each its own name')
  })

  it('puts a run away only when no step of it is in flight', async () => {
    const working = gate()
    let calls = 0
    const flow = workflow({ name: 'flow' }, (ctx) =>
      Promise.all([ctx.sleep('long', '1h'), ctx.step('work', () => working.pass(++calls))]),
    )
    const engine = await stage().working({ workflows: [flow] })
    const { id } = await engine.start(flow)
    await untilRun(engine, id, {
      status: 'running',
      waitingFor: [{ kind: 'timer' }],
      running: [{ step: 'work' }],
    })
    working.open()
    await untilRun(engine, id, 'waiting')
    expect(calls).toBe(1)
  })

  describe('of changed code', () => {
    const flowOf = (ran, names, version = 1) =>
      workflow({ name: 'flow', version }, async (ctx) => {
        for (const name of names)
          await (name === 'wait' ? ctx.waitForSignal('go') : ctx.step(name, () => ran.push(name)))
        return version
      })

    async function waitingRun(working, flow) {
      const engine = await working({ workflows: [flow] })
      const { id } = await engine.start(flow)
      await untilRun(engine, id, 'waiting')
      await engine.worker.stop()
      return { engine, id }
    }

    it.each([
      ['renames a step', ['renamed', 'wait', 'last']],
      ['adds a step before it', ['added', 'first', 'wait', 'last']],
      ['drops a step', ['wait', 'last']],
      ['returns early', []],
    ])(
      'that %s pauses the run before anything new starts, until the code is back',
      async (_, names) => {
        const { working } = stage()
        const ran = []
        const { engine, id } = await waitingRun(working, flowOf(ran, ['first', 'wait', 'last']))
        const changed = await working({ workflows: [flowOf(ran, names)] })
        await engine.signal(id, 'go')
        const { error } = await untilRun(engine, id, {
          status: 'paused',
          paused: { cause: 'ReplayMismatch' },
        })
        expect(error).toMatchObject({
          name: 'ReplayMismatch',
          message: expect.stringContaining('step "first"'),
        })
        expect(ran).toEqual(['first'])

        await changed.worker.stop()
        await engine.work()
        await engine.runs.resume(id)
        await engine.result(id)
        expect(ran).toEqual(['first', 'last'])
      },
    )

    it('keeps a run on the version that it started with', async () => {
      const { working } = stage()
      const [one, two] = [flowOf([], ['first', 'wait']), flowOf([], ['other'], 2)]
      const { id } = await waitingRun(working, one)
      const engine = await working({ workflows: [one, two] })
      await engine.signal(id, 'go')
      expect([await engine.result(id), await run(engine, 'flow')]).toEqual([1, 2])
    })

    it('shows runs whose version a deploy dropped as waiting for a worker, and they block nobody', async () => {
      const { working } = stage()
      const [one, two] = [flowOf([], ['first', 'wait']), flowOf([], ['other'], 2)]
      const { id } = await waitingRun(working, one)
      const engine = await working({ workflows: [two], concurrency: 1 })
      const noWorker = { kind: 'worker', available: false }
      await untilRun(engine, id, { waitingFor: [{ kind: 'signal' }, noWorker] })
      await engine.signal(id, 'go')
      expect(await run(engine, two)).toBe(2)
      await untilRun(engine, id, { status: 'queued', waitingFor: [noWorker] })
      await working({ workflows: [one] })
      expect(await engine.result(id)).toBe(1)
    })
  })
})

onPostgres('A value from random()', (stage) => {
  it('is committed before a step can act on it', async () => {
    const { schema, working } = stage()
    const flow = workflow({ name: 'flow' }, (ctx) => {
      ctx.random()
      return ctx.step('look', () => query(`SELECT kind FROM ${schema}.journal`))
    })
    const engine = await working({ workflows: [flow] })
    await query(`
      CREATE FUNCTION ${schema}.slowly() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(0.3); RETURN NULL; END';
      CREATE TRIGGER slowly AFTER INSERT ON ${schema}.journal EXECUTE FUNCTION ${schema}.slowly()`)
    expect(await run(engine, flow)).toEqual([{ kind: 'random' }])
  })
})

describe('A sleep', () => {
  async function testing(body) {
    const flow = workflow({ name: 'flow' }, body)
    const engine = await createTestEngine({ workflows: [flow] })
    onTestFinished(() => engine.close())
    return { engine, ...(await engine.start(flow)) }
  }

  it('longer than 24.8 days does not overflow', async () => {
    const { engine, id } = await testing((ctx) => ctx.sleep('season', '90d'))
    await engine.skip('89d')
    expect((await engine.runs.get(id)).waitingFor).toMatchObject([
      { kind: 'timer', step: 'season' },
    ])
    await engine.skip('1d')
    expect((await engine.runs.get(id)).status).toBe('completed')
  })

  it('inside try and catch still sleeps, and nothing sees the run put away', async () => {
    const seen = []
    const { engine, id } = await testing(async (ctx) => {
      try {
        await ctx.sleep('night', '8h')
      } catch {
        seen.push('catch')
      } finally {
        seen.push('finally')
      }
    })
    await engine.skip('7h')
    expect([(await engine.runs.get(id)).status, seen]).toEqual(['waiting', []])
    await engine.result(id)
    expect(seen).toEqual(['finally'])
  })

  it('ends at a date, at once if it is past, and is not moved by a replay', async () => {
    const { engine, id } = await testing(async (ctx) => {
      const began = ctx.now()
      await ctx.sleep('past', new Date(0))
      await Promise.all([
        ctx.sleep('two days', '2d'),
        ctx.sleep('a day', new Date(+began + 86_400_000)),
      ])
      return Math.round((ctx.now() - began) / 3_600_000)
    })
    expect(await engine.result(id)).toBe(48)
  })
})
