import { createEngine, effect, workflow } from 'certeza'
import { journeys } from 'certeza/journeys'
import { expect, it, onTestFinished } from 'vitest'
import { checkIn, HOTEL } from '../journeys/support.ts'
import { hasPostgresPrograms } from '../support/cluster.js'
import { describeIf, gate } from '../support/engine.ts'
import { openProxy } from '../support/proxy.ts'
import { serve } from '../support/server.ts'
import { replicatedPair } from './support.ts'

const WAITING = `FROM pg_stat_activity WHERE wait_event = 'SyncRep'`

async function open(database, options = {}) {
  const engine = await createEngine({ database, onError() {}, ...options })
  onTestFinished(() => engine.close())
  return engine
}

/** Follows a call. One that gives up is made again, as its error asks. */
function follow(call) {
  const repeat = () =>
    call().catch((error) => {
      if (error.code === 'database_unavailable' || / 503 /.test(error.message)) return repeat()
      throw error
    })
  const followed = { answered: false, answer: undefined }
  followed.answer = repeat().finally(() => {
    followed.answered = true
  })
  return followed
}

/** Ends the wait of a commit, which PostgreSQL then shows to all, and waits for what comes of it. */
async function interrupt(primary, how, isOver, statement = '') {
  const waits = () => primary.query(`SELECT pid, xact_start ${WAITING} AND query ~ $1`, [statement])
  await expect.poll(waits).toHaveLength(1)
  const [first] = await waits()
  await primary.query(`SELECT pg_${how}_backend($1)`, [first.pid])
  const waitsAgain = async () => (await waits()).some((wait) => wait.xact_start > first.xact_start)
  await expect.poll(async () => isOver() || (await waitsAgain())).toBe(true)
}

describeIf(hasPostgresPrograms, "PostgreSQL's programs", 'A commit that no standby has', () => {
  it('is not acknowledged when its wait is cut short, though a repeat finds it written', async () => {
    const { primary, standby } = await replicatedPair()
    const order = workflow({ name: 'order' }, (ctx) => ctx.waitForSignal('paid'))
    const engine = await open(primary.url, { workflows: [order] })
    const { api } = await serve(engine, { modules: [journeys()] })
    await api.ok('PUT', '/properties/mar-azul', HOTEL)
    const { id } = await engine.start(order)
    const calls = {
      start: () => engine.start(order),
      'start with a key': (key) => engine.start(order, undefined, { key }),
      signal: (key) => engine.signal(id, 'paid', 1, { key }),
      request: (key) => api.ok('POST', '/runs', { workflow: 'order' }, { 'idempotency-key': key }),
      event: (key) => api.ok('POST', '/events', checkIn(key, { id: key })),
    }
    for (const how of ['cancel', 'terminate']) {
      for (const [name, call] of Object.entries(calls)) {
        await standby.kill()
        const followed = follow(() => call(how))
        await interrupt(primary, how, () => followed.answered)
        expect.soft(followed.answered, `${name}, after a ${how}`).toBe(false)
        await standby.start()
        await followed.answer
      }
    }
  })

  it('leads to no send, so the promoted standby sends once', async () => {
    const { primary, standby, promote } = await replicatedPair()
    const sent = []
    const packed = gate()
    const ship = effect({ name: 'ship', timeout: '2m', send: () => void sent.push('A') })
    const order = workflow({ name: 'order' }, async (ctx) => {
      await ctx.step('pack', () => {})
      await packed.pass()
      await ctx.effect('ship', ship, 'A')
    })
    const code = { workflows: [order], effects: [ship] }
    const route = await openProxy(primary.url)
    const engine = await open(route.url, code)
    await engine.work({ lease: '1h' })
    const { id } = await engine.start(order)
    await packed.reached
    await standby.kill()
    packed.open()
    for (const how of ['cancel', 'terminate']) {
      await interrupt(primary, how, () => sent.length > 0, 'begin_effects')
    }
    expect(await primary.query('SELECT state FROM certeza.effects')).toEqual([{ state: 'sending' }])
    expect.soft(sent).toEqual([])

    await primary.kill()
    await standby.start()
    await promote()
    expect(await standby.query('SELECT FROM certeza.effects')).toEqual([])
    route.pointAt(standby.url)
    await engine.result(id)
    expect(sent).toEqual(['A'])
  })

  it('is waited for on a standby that lags, where a run would seem not to exist', async () => {
    const { primary, standby, promote } = await replicatedPair()
    const greet = workflow({ name: 'greet' }, () => 'hola')
    const errors = []
    const route = await openProxy(primary.url)
    const engine = await open(route.url, { workflows: [greet], onError: (e) => errors.push(e) })
    await expect
      .poll(() => standby.query(`SELECT FROM pg_tables WHERE tablename = 'runs'`))
      .toHaveLength(1)
    await standby.query('SELECT pg_wal_replay_pause()')
    const { id } = await engine.start(greet)
    route.pointAt(standby.url)
    const result = engine.result(id).catch((error) => error)
    await expect
      .poll(() => errors.map(({ message }) => message).join())
      .toContain('Give the URL of the primary')
    await primary.kill()
    await promote()
    await engine.work()
    expect(await result).toBe('hola')
  })
})
