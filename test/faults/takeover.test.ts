import { setTimeout as sleep } from 'node:timers/promises'
import { expect, it } from 'vitest'
import { gate, onPostgres, untilRun } from '../support/engine.ts'
import { openWitness, spawnWorker } from '../support/processes.ts'
import { charging, limited, napping, twoSteps } from './fixtures/steps.js'
import { fixture, hangFirst, runEvents } from './support.ts'

onPostgres('one owner, and nobody stranded', (stage) => {
  async function setUp(answer) {
    const { schema, open } = stage()
    const witness = await openWitness(answer)
    async function spawn({ program = 'steps', ...options } = {}) {
      const worker = spawnWorker(fixture(program), { schema, witness, lease: '2s', ...options })
      await worker.ready
      return worker
    }
    return { engine: await open(), witness, spawn }
  }

  it("a dead worker's run is taken over, from the step that it had reached", async () => {
    const { engine, witness, spawn } = await setUp(hangFirst('second'))
    const dead = await spawn()
    const { id } = await engine.start(twoSteps)
    await witness.until('second')
    await dead.kill()
    const heir = await spawn()
    expect(await engine.result(id)).toEqual([dead.pid, heir.pid])
    expect(witness.seen('first')).toHaveLength(1)
    expect(await runEvents(engine, id)).toEqual(['started', 'interrupted', 'completed'])
  })

  it('a frozen worker that wakes beside the new owner is aborted, and its writes are fenced', async () => {
    const turns = [gate(), gate()]
    const waiting = [...turns]
    const { engine, witness, spawn } = await setUp(async ({ name, pid }) => {
      if (name === 'second') await waiting.shift().pass()
      return pid
    })
    const frozen = await spawn()
    const { id } = await engine.start(twoSteps)
    await turns[0].reached
    frozen.freeze()
    const heir = await spawn()
    await turns[1].reached
    frozen.thaw()
    expect(await witness.until('aborted')).toMatchObject({ pid: frozen.pid })
    turns[0].open()
    expect(await frozen.stop()).toEqual({ code: 0, signal: null })
    turns[1].open()
    expect(await engine.result(id)).toEqual([frozen.pid, heir.pid])
    const { items } = await engine.runs.history(id)
    expect(items.filter(({ step }) => step === 'second')).toMatchObject([{ value: heir.pid }])
  })

  it("a frozen worker's effect in flight is unknown, and its late answer is recorded", async () => {
    const reply = gate()
    const { engine, witness, spawn } = await setUp(() => reply.pass().then(() => ({ id: 'ch_1' })))
    const frozen = await spawn()
    const { id } = await engine.start(charging)
    await reply.reached
    frozen.freeze()
    await spawn()
    const effect = async () => (await engine.effects.list({ runId: id })).items[0]
    await expect.poll(effect).toMatchObject({ certainty: 'unknown', state: 'needs_person' })
    frozen.thaw()
    reply.open()
    expect(await engine.result(id)).toEqual({ id: 'ch_1' })
    expect(await effect()).toMatchObject({ certainty: 'confirmed', reference: 'ch_1' })
    expect(witness.seen('charge')).toHaveLength(1)
  })

  it('a step that takes longer than the lease keeps its run', async () => {
    const { engine, witness, spawn } = await setUp(({ name }) => name === 'second' && sleep(5000))
    await Promise.all([spawn(), spawn()])
    const { id } = await engine.start(twoSteps)
    await engine.result(id)
    expect(witness.reports.map(({ name }) => name)).toEqual(['first', 'second'])
    expect(await runEvents(engine, id)).toEqual(['started', 'completed'])
  })

  it("a dead worker's capacity slot comes back", async () => {
    const { engine, witness, spawn } = await setUp(hangFirst('inside'))
    const dead = await spawn()
    const holder = await engine.start(limited)
    await witness.until('inside')
    const next = await engine.start(limited)
    await untilRun(engine, next.id, { waitingFor: [{ kind: 'capacity', position: 1 }] })
    // Paused, it will not come back to give up the slot itself.
    await dead.kill()
    await engine.runs.pause(holder.id)
    const heir = await spawn()
    expect(await engine.result(next.id)).toBe(heir.pid)
  })

  it.each([3, -3])('a worker whose wall clock is off by %i days behaves the same', async (days) => {
    const { engine, witness, spawn } = await setUp(hangFirst('second'))
    const other = await spawn()
    const { id } = await engine.start(twoSteps)
    await witness.until('second')
    const wrong = await spawn({ program: 'wrong-clock', env: { CLOCK_ERROR_DAYS: String(days) } })
    expect(await runEvents(engine, id)).toEqual(['started'])
    await other.kill()
    const nap = await engine.start(napping)
    expect(await engine.result(id)).toEqual([other.pid, wrong.pid])
    const [before, after] = await engine.result(nap.id)
    const { createdAt, endedAt } = await engine.runs.get(nap.id)
    expect(+before).toBeGreaterThanOrEqual(+createdAt - 1000)
    expect(after - before).toBeGreaterThan(1000)
    expect(+after).toBeLessThanOrEqual(+endedAt)
  })

  it('on SIGTERM a worker finishes its step, hands the run back and exits', async () => {
    const step = gate()
    const { engine, witness, spawn } = await setUp(async ({ name, pid }) => {
      if (name === 'first') await step.pass()
      return pid
    })
    const leaving = await spawn({ lease: '10m' })
    const { id } = await engine.start(twoSteps)
    await step.reached
    const exited = leaving.stop()
    const heir = await spawn()
    step.open()
    expect(await exited).toEqual({ code: 0, signal: null })
    expect(await engine.result(id)).toEqual([leaving.pid, heir.pid])
    expect(witness.seen('first')).toHaveLength(1)
  })
})
