import { createEngine } from 'certeza'
import { expect, it } from 'vitest'
import { gate, onPostgres, temporaryFolder, times, untilRun } from '../support/engine.ts'
import { openWitness, spawnWorker } from '../support/processes.ts'
import { workflows } from './fixtures/workflows.js'
import { fixture, moveClock, taskOf } from './support.ts'

const start = (engine, name, input?) => engine.start(name, input).then(({ id }) => id)

/** Every process is killed while the run waits; the decision comes a week later, with none alive. */
async function waitAWeek(place, open) {
  const witness = await openWitness()
  const first = spawnWorker(fixture, { ...place, witness, env: { ERRAND: 'open' } })
  await first.ready
  const { id } = await witness.until('waiting')
  await first.kill()

  const desk = await open()
  await moveClock(desk, place.schema, '7 days')
  const task = await taskOf(desk, id)
  const { at } = await desk.tasks.decide(task.id, { choice: 'accept', by: 'front-desk' })
  expect(at - task.createdAt).toBeGreaterThanOrEqual(7 * 24 * 3600_000)
  await desk.close()

  await spawnWorker(fixture, { ...place, witness }).ready
  expect(await witness.until('apply')).toMatchObject({ choice: 'accept', by: 'front-desk' })
  expect(witness.seen('prepare')).toHaveLength(1)
}

it('a run that waits a week for a person survives kill -9, on an embedded folder', () => {
  const place = { database: { folder: temporaryFolder() }, schema: 'certeza' }
  return waitAWeek(place, () => createEngine(place))
})

onPostgres('several processes', (stage) => {
  it('a run that waits a week for a person survives kill -9', () => {
    const { schema, open } = stage()
    return waitAWeek({ schema }, open)
  })

  it('loses no signal that races the parking of its run, and keeps their order', async () => {
    const { schema, open } = stage()
    const engine = await open({ workflows })
    await Promise.all(times(2, () => spawnWorker(fixture, { schema }).ready))
    const items = times(30, (n) => n)
    const results = await Promise.all(
      times(10, async () => {
        const id = await start(engine, 'collector', items.length)
        for (const item of items) await engine.signal(id, 'item', item)
        return engine.result(id)
      }),
    )
    expect(results).toEqual(times(10, () => items))
  })

  it('accepts one of three racing decisions, and tells the others whose it was', async () => {
    const { schema, open } = stage()
    const engine = await open({ workflows })
    // Each round lets all three processes go at the same task together.
    const rounds = times(8, () => ({ ...gate(), id: undefined }))
    const witness = await openWitness(async ({ name, pid }) => {
      if (name !== 'next') return
      const asked = witness.seen('next')
      const turn = asked.filter((report) => report.pid === pid).length - 1
      if (turn === rounds.length) return
      if (asked.length === (turn + 1) * 3) rounds[turn].open()
      await rounds[turn].pass()
      return (await taskOf(engine, rounds[turn].id)).id
    })
    for (const round of rounds) round.id = await start(engine, 'approval')
    for (const CHOICE of ['accept', 'reject', 'accept']) {
      spawnWorker(fixture, { schema, witness, env: { ERRAND: 'decide', CHOICE } })
    }
    await witness.until('decided', rounds.length * 3)

    for (const { id } of rounds) {
      const [task] = (await engine.tasks.list({ runId: id })).items
      const tries = witness.seen('decided').filter((report) => report.id === task.id)
      const [won, ...others] = tries.sort((a, b) => Boolean(a.refusal) - Boolean(b.refusal))
      const decision = { choice: won.choice, by: `pid ${won.pid}` }
      const refusal = expect.stringContaining(`decided as "${won.choice}" by pid ${won.pid}`)
      expect([won.refusal, ...others.map((other) => other.refusal)]).toEqual([
        null,
        refusal,
        refusal,
      ])
      expect(await engine.result(id)).toMatchObject(decision)
    }
    expect(witness.seen('apply')).toHaveLength(rounds.length)
  })

  it('finishes a cleanup that kill -9 interrupted, and runs nothing else', async () => {
    const { schema, open } = stage()
    const engine = await open({ workflows })
    const notifying = gate()
    const witness = await openWitness(({ name }) => (name === 'notify' ? notifying.pass() : null))
    const first = spawnWorker(fixture, { schema, witness, lease: '2s' })
    const id = await start(engine, 'booking')
    await untilRun(engine, id, 'waiting')
    await engine.runs.cancel(id)
    await notifying.reached
    await first.kill()
    notifying.open()
    spawnWorker(fixture, { schema, witness })
    await untilRun(engine, id, 'cancelled')
    const counts = ['hold', 'release', 'notify', 'after'].map((name) => witness.seen(name).length)
    expect(counts).toEqual([1, 1, 2, 0])
  })
})
