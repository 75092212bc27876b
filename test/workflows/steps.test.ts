import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { PermanentError, StepError, workflow } from 'certeza'
import pg from 'pg'
import { expect, it, onTestFinished } from 'vitest'
import { stepSettings } from '../../src/engine/context/step.ts'
import {
  gate,
  onBothDatabases,
  onPostgres,
  postgresUrl,
  run,
  times,
  untilRun,
} from '../support/engine.ts'

const quickly = { retry: { delay: 1 } }
const forever = () => new Promise(() => {})

onBothDatabases('Steps', (stage) => {
  async function runBody(body, input?) {
    const flow = workflow({ name: 'flow' }, body)
    return run(await stage().working({ workflows: [flow] }), flow, input)
  }

  it('give their results to the workflow, and its output to any other engine', async () => {
    const { open, working } = stage()
    const flow = workflow({ name: 'flow' }, async (ctx, n) => {
      const doubled = await ctx.step('double', () => n * 2)
      return {
        tenant: ctx.tenant,
        id: ctx.runId,
        value: await ctx.step('add', async () => doubled + 1),
      }
    })
    const client = await open()
    const { id, created } = await client.start(flow, 20, { tenant: 'acme' })
    const result = client.result(id)
    await working({ workflows: [flow] })
    expect(created).toBe(true)
    expect(await result).toEqual({ tenant: 'acme', id, value: 41 })
    expect(await client.runs.get(id)).toMatchObject({
      status: 'completed',
      workflow: 'flow',
      version: 1,
      input: 20,
    })
  })

  it('are tried three times by default, then fail the run with the last error', async () => {
    const attempts = []
    const failure = await runBody((ctx) =>
      ctx.step(
        'quote',
        ({ attempt }) => {
          attempts.push(attempt)
          throw Object.assign(new RangeError(`down ${attempt}`), { status: 503 })
        },
        quickly,
      ),
    ).catch((error) => error)
    expect(attempts).toEqual([1, 2, 3])
    expect(failure).toBeInstanceOf(StepError)
    expect(failure.message).toBe('Step "quote" failed after 3 attempts: down 3')
    expect(failure.cause).toBeInstanceOf(RangeError)
    expect(failure.cause.status).toBe(503)
  })

  it('each follow their own retry policy', async () => {
    const failsUntil =
      (last) =>
      ({ attempt }) =>
        attempt < last ? Promise.reject(new Error('not yet')) : attempt
    const output = await runBody(async (ctx) => [
      await ctx.step('patient', failsUntil(6), { retry: { attempts: 6, delay: 0 } }),
      await ctx
        .step('hasty', failsUntil(2), { retry: { attempts: 1 } })
        .catch(({ attempts }) => attempts),
    ])
    expect(output).toEqual([6, 1])
  })

  it('fail at once on a PermanentError', async () => {
    let calls = 0
    const refuse = () => {
      calls++
      throw new PermanentError('no such customer')
    }
    const failure = await runBody((ctx) => ctx.step('find', refuse)).catch((error) => error)
    expect(failure.cause).toBeInstanceOf(PermanentError)
    expect(calls).toBe(1)
  })

  it('that are optional give their failure as a value', async () => {
    const output = await runBody(async (ctx) => [
      await ctx.step('good', () => 1, { optional: true }),
      await ctx.step('bad', () => Promise.reject('just text'), { optional: true, ...quickly }),
    ])
    expect(output).toMatchObject([
      { ok: true, value: 1 },
      { ok: false, error: { cause: { message: 'just text' } } },
    ])
  })

  it('that hang are aborted by their timeout, and their late result is ignored', async () => {
    const late = gate()
    const output = await runBody(async (ctx) => {
      const value = await ctx.step(
        'slow',
        async ({ attempt, abortSignal }) => {
          if (attempt === 2) return 'second'
          await once(abortSignal, 'abort')
          await late.pass(abortSignal.reason)
          return 'first'
        },
        { timeout: 50, ...quickly },
      )
      await ctx.step('let it finish', async () => {
        late.open()
        await sleep(20)
      })
      return value
    })
    expect(output).toBe('second')
    expect((await late.reached).message).toBe('It timed out after 50ms')
  })

  it('live while they heartbeat, and are aborted when they stop', async () => {
    const options = { heartbeatTimeout: '400ms', retry: { attempts: 1 }, optional: true }
    const [beating, silent] = await runBody((ctx) =>
      Promise.all([
        ctx.step(
          'beating',
          async ({ heartbeat }) => {
            for (let beat = 0; beat < 50; beat++) {
              await sleep(20)
              heartbeat()
            }
          },
          options,
        ),
        ctx.step('silent', forever, options),
      ]),
    )
    expect(beating.ok).toBe(true)
    expect(silent.error.message).toMatch(/no heartbeat for 400ms/)
  })

  it('show their attempt and progress while they run', async () => {
    const reading = gate()
    const flow = workflow({ name: 'flow' }, (ctx) =>
      ctx.step('read', ({ heartbeat }) => {
        heartbeat('page 2 of 9')
        return reading.pass()
      }),
    )
    const engine = await stage().working({ workflows: [flow] })
    const { id } = await engine.start(flow)
    await untilRun(engine, id, {
      status: 'running',
      running: [{ step: 'read', attempt: 1, progress: 'page 2 of 9' }],
    })
    reading.open()
  })

  it('wait out a long backoff off the worker, and say so', async () => {
    const flow = workflow({ name: 'flow' }, (ctx) =>
      ctx.step('quote', () => Promise.reject(new Error('down')), { retry: { delay: '1h' } }),
    )
    const engine = await stage().working({ workflows: [flow] })
    const { id } = await engine.start(flow)
    const { waitingFor, createdAt } = await untilRun(engine, id, 'waiting')
    expect(waitingFor).toEqual([
      { kind: 'retry', step: 'quote', attempt: 2, until: expect.any(Date) },
    ])
    expect(waitingFor[0].until - createdAt).toBeGreaterThanOrEqual(3_600_000)
    expect((await engine.runs.history(id)).items).toMatchObject([
      { kind: 'run', event: 'started' },
      { kind: 'step', step: 'quote', event: 'retrying', attempt: 1, error: { message: 'down' } },
    ])
  })

  it('store NUL, the text \\u0000 and lone surrogates in results and errors, beside other runs', async () => {
    const texts = [
      'plain',
      'a\0b',
      '\\u0000',
      '\ud800',
      `'); DROP TABLE certeza.runs; --`,
      '$body$ $1',
    ]
    const flow = workflow({ name: 'flow' }, async (ctx, text) => {
      const failed = await ctx.step('fail', () => Promise.reject(new PermanentError(text)), {
        optional: true,
      })
      await ctx.sleep('away', 0)
      return [await ctx.step('echo', () => ({ [text]: text })), failed.error.cause.message]
    })
    const engine = await stage().working({ workflows: [flow] })
    const outputs = await Promise.all(texts.map((text) => run(engine, flow, text)))
    expect(outputs.map(([value]) => value)).toEqual(texts.map((text) => ({ [text]: text })))
    expect(outputs.map(([, message]) => message)).toEqual(
      texts.with(1, 'a\uFFFDb').with(3, '\uFFFD'),
    )
  })

  it('refuse NUL in a name and keep the text \\u0000, beside other runs', async () => {
    const flow = workflow({ name: 'flow' }, (ctx, name) => ctx.step(name, () => 'done'))
    const engine = await stage().working({ workflows: [flow] })
    const names = ['good', 'a\0b', '\\u0000', 'certeza.runs']
    const outputs = await Promise.all(
      names.map((name) => run(engine, flow, name).catch(({ message }) => message)),
    )
    expect(outputs).toEqual(['done', expect.stringMatching(/without NUL/), 'done', 'done'])
  })

  it('carry values of nearly 1 MiB in many runs at once', async () => {
    const flow = workflow({ name: 'flow' }, async (ctx, text) => {
      const upper = await ctx.step('upper', () => text.toUpperCase())
      await ctx.waitForSignal('go')
      return upper
    })
    const engine = await stage().working({ workflows: [flow] })
    const runs = await Promise.all(
      times(12, (n) => engine.start(flow, `${n}${'a'.repeat(1_000_000)}`)),
    )
    for (const [n, { id }] of runs.entries()) {
      await untilRun(engine, id, 'waiting')
      await engine.signal(id, 'go')
      expect((await engine.result(id)) === `${n}${'A'.repeat(1_000_000)}`).toBe(true)
    }
  })

  it('that lose a race are aborted when the run ends', async () => {
    const loser = gate()
    const output = await runBody((ctx) =>
      Promise.race([
        ctx.step('slow', ({ abortSignal }) =>
          once(abortSignal, 'abort').then(() => loser.pass('aborted')),
        ),
        ctx.step('quick', () => 'quick'),
      ]),
    )
    expect([output, await loser.reached]).toEqual(['quick', 'aborted'])
  })
})

it('A step that sets no timeout has one of 30 minutes', () => {
  expect(stepSettings('a', {}).timeoutMs).toBe(30 * 60_000)
})

onPostgres('Runs that wait', (stage) => {
  it('hold no connection: fifty of them share a pool of one with a run that works', async () => {
    const database = new pg.Pool({ connectionString: postgresUrl, max: 1 })
    onTestFinished(() => database.end())
    const flow = workflow({ name: 'flow' }, (ctx, waits) =>
      waits ? ctx.waitForSignal('never') : ctx.step('work', () => 'done'),
    )
    const engine = await stage().working({ database, workflows: [flow] })
    const waiting = await Promise.all(times(50, () => engine.start(flow, true)))
    for (const { id } of waiting) await untilRun(engine, id, 'waiting')
    expect(await run(engine, flow, false)).toBe('done')
  })
})
