import { setTimeout as sleep } from 'node:timers/promises'
import { effect, workflow } from 'certeza'
import { expect, it } from 'vitest'
import { gate, onPostgres, query, run } from '../support/engine.ts'
import { openProxy } from '../support/proxy.ts'

const echo = workflow({ name: 'echo' }, (ctx, input) => ctx.step('echo', () => input))

onPostgres('a database outage', (stage) => {
  // The proxy is opened first so that it is closed last, after the engines.
  async function setUp(options) {
    const proxy = await openProxy()
    const staged = stage()
    return { ...staged, proxy, engine: await staged.working({ database: proxy.url, ...options }) }
  }

  it.each(['down', 'stall'])(
    'longer than the lease, again and again, is charged to no run (%s)',
    async (fault) => {
      const attempts = []
      let aborts = 0
      let over = false
      const long = workflow({ name: 'long' }, (ctx) =>
        ctx.step(
          'long',
          ({ attempt, abortSignal }) => {
            attempts.push(attempt)
            abortSignal.addEventListener('abort', () => aborts++)
            return over ? 'done' : sleep(60_000, undefined, { signal: abortSignal })
          },
          { retry: { attempts: 1 } },
        ),
      )
      const { engine, proxy, schema } = await setUp({ workflows: [long], lease: '1s' })
      const { id } = await engine.start(long)
      const job = async () =>
        (await query(`SELECT crashes, due_at < now() AS expired FROM ${schema}.queue`))[0]
      for (let outage = 1; outage <= 3; outage++) {
        await expect.poll(() => attempts.length).toBeGreaterThanOrEqual(outage)
        expect(await job()).toMatchObject({ crashes: 0 })
        proxy[fault]()
        await expect.poll(() => aborts).toBe(attempts.length)
        await expect.poll(job).toMatchObject({ expired: true })
        await sleep(200)
        over = outage === 3
        proxy.up()
      }
      expect(await engine.result(id)).toBe('done')
      expect(new Set(attempts)).toEqual(new Set([1]))
    },
  )

  it('loses no answer that arrives during it, of a step or of an effect', async () => {
    const [step, send] = [gate(), gate()]
    const done = []
    const pay = effect({ name: 'pay', send: () => send.pass().then(() => done.push('pay')) })
    const both = workflow({ name: 'both' }, (ctx) =>
      Promise.all([
        ctx.step('step', () => step.pass().then(() => done.push('step'))),
        ctx.effect('pay', pay),
      ]),
    )
    const { engine, proxy, errors } = await setUp({ workflows: [both], effects: [pay] })
    const result = run(engine, both)
    await Promise.all([step.reached, send.reached])
    proxy.down()
    step.open()
    send.open()
    await expect.poll(() => errors[0]).toMatchObject({ code: 'database_unavailable' })
    proxy.up()
    expect(await result).toEqual([1, 2])
    expect(done).toEqual(['step', 'pay'])
  })

  it('acknowledges nothing, and tells a caller whose patience runs out of the doubt', async () => {
    const { engine, proxy } = await setUp({ workflows: [echo] })
    proxy.down()
    await expect(engine.start(echo, 1, { key: 'one' })).rejects.toMatchObject({
      code: 'database_unavailable',
      message: expect.stringContaining('may or may not have been started'),
    })
    const again = engine.start(echo, 1, { key: 'one' })
    proxy.up()
    expect(await again).toMatchObject({ created: true })
  })

  it('that keeps flickering does not stop a dead owner being replaced', async () => {
    const { engine, proxy, schema, open } = await setUp({ workflows: [echo], lease: '1s' })
    const { id } = await engine.start(echo, 'rescued', { at: new Date(Date.now() + 86_400_000) })
    const flicker = setInterval(() => void proxy.cutAcknowledgement(/claim_jobs|tick_/), 900)
    await sleep(1000)
    await query(`UPDATE ${schema}.queue SET state = 'running', fence = 1, due_at = now()`)
    const rescued = (await open()).result(id, { timeout: '30s' })
    expect(await rescued.finally(() => clearInterval(flicker))).toBe('rescued')
  })

  it('takes the listener away only for as long as it lasts', async () => {
    const { proxy } = await setUp({ workflows: [echo] })
    await expect.poll(proxy.listeners).toBe(1)
    proxy.down()
    expect(proxy.listeners()).toBe(0)
    proxy.up()
    await expect.poll(proxy.listeners).toBe(1)
  })

  it('of notifications alone stops nothing: polling is correct by itself', async () => {
    const proxy = await openProxy()
    proxy.refuseListeners()
    const { open, working } = stage()
    const patient = workflow({ name: 'patient' }, async (ctx) => {
      const { payload } = await ctx.waitForSignal('go')
      return ctx.child('echo', echo, payload)
    })
    await working({ database: proxy.url, workflows: [patient] })
    await working({ database: proxy.url, workflows: [echo] })
    const caller = await open({ database: proxy.url })
    const { id } = await caller.start(patient)
    await expect.poll(() => caller.runs.get(id)).toMatchObject({ status: 'waiting' })
    await caller.signal(id, 'go', 'heard')
    expect(await caller.result(id)).toBe('heard')
  })
})

onPostgres('an idle worker', (stage) => {
  it('makes at most 5 queries a second', async () => {
    const proxy = await openProxy()
    await stage().working({ database: proxy.url, workflows: [echo] })
    await sleep(1000)
    const [before, from] = [proxy.answers(), performance.now()]
    await sleep(4000)
    const perSecond = (proxy.answers() - before) / ((performance.now() - from) / 1000)
    expect(perSecond).toBeGreaterThan(0)
    expect(perSecond).toBeLessThanOrEqual(5)
  })
})
