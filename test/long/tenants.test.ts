import { capacity, workflow } from 'certeza'
import { expect, it } from 'vitest'
import { gate, onBothDatabases, temporaryFolder } from '../support/engine.ts'
import { openReceiver, startWaiting, taskOf, waiter } from './support.ts'

const by = 'front-desk'

/** The code of each call's refusal, by the call's name. */
async function refusals(calls) {
  const codes = {}
  for (const [name, call] of Object.entries(calls)) {
    codes[name] = await call().then(
      () => 'allowed',
      ({ code }) => code,
    )
  }
  return codes
}

const all = (calls, code) => Object.fromEntries(Object.keys(calls).map((name) => [name, code]))

onBothDatabases('engine.tenant', (stage) => {
  it("can neither see nor touch another tenant's runs, tasks and effects", async () => {
    const { write } = await openReceiver(() => 'garbled')
    const flow = workflow({ name: 'flow' }, (ctx) =>
      Promise.all([
        ctx.ask('review', { title: 'Refund?', choices: ['yes'] }),
        ctx.effect('ship', write, 'ship'),
      ]),
    )
    const engine = await stage().working({ workflows: [flow], effects: [write] })
    const [acme, other] = [engine.tenant('acme'), engine.tenant('other')]
    const ended = (await acme.start(waiter)).id
    await acme.runs.cancel(ended)
    const id = await startWaiting(acme, flow, 0, { key: 'k' })
    await expect.poll(async () => (await acme.runs.list({ inDoubt: true })).items).toHaveLength(1)
    const task = await taskOf(acme, id)
    const [effect] = (await acme.effects.list()).items
    const before = await acme.runs.history(id)

    const calls = {
      signalByKey: () => other.signal({ workflow: flow, key: 'k' }, 'go'),
      getTask: () => other.tasks.get(task.id),
      decide: () => other.tasks.decide(task.id, { choice: 'yes', by }),
      withdraw: () => other.tasks.withdraw(task.id),
      getEffect: () => other.effects.get(effect.id),
      confirm: () => other.effects.confirm(effect.id, { by, reference: 'r', result: {} }),
      correct: () => other.effects.correct(effect.id, { by, input: 'x' }),
      report: () => other.effects.report({ name: 'write', key: effect.key, reference: 'r' }),
    }
    for (const action of ['recover', 'declareNotStarted', 'authorizeNew', 'abandon']) {
      calls[action] = () => other.effects[action](effect.id, { by, note: 'Checked' })
    }
    for (const [which, run] of Object.entries({ live: id, ended })) {
      calls[`signal ${which}`] = () => other.signal(run, 'go')
      calls[`result ${which}`] = () => other.result(run)
      for (const name of ['get', 'history', 'cancel', 'pause', 'resume', 'rerun']) {
        calls[`${name} ${which}`] = () => other.runs[name](run)
      }
    }
    expect(await refusals(calls)).toEqual(all(calls, 'not_found'))

    const lists = await Promise.all([
      ...[{}, { key: 'k' }, { inDoubt: true }, { status: 'cancelled' }].map(other.runs.list),
      ...[{}, { runId: id }].flatMap((filter) => [
        other.tasks.list(filter),
        other.effects.list(filter),
      ]),
    ])
    expect(lists.flatMap(({ items }) => items)).toEqual([])
    expect(await other.effects.stats()).toEqual([])
    expect(await acme.runs.history(id)).toEqual(before)
    expect(await engine.tasks.get(task.id)).toEqual(task)
  })

  it('cannot name another tenant in an option', async () => {
    const other = (await stage().open({ workflows: [waiter] })).tenant('other')
    const tenant = 'acme'
    const calls = {
      start: () => other.start(waiter, 0, { tenant }),
      signal: () => other.signal({ workflow: waiter, key: 'k', tenant }, 'go'),
      runs: () => other.runs.list({ tenant }),
      tasks: () => other.tasks.list({ tenant }),
      effects: () => other.effects.list({ tenant }),
      stats: () => other.effects.stats({ tenant }),
    }
    expect(await refusals(calls)).toEqual(all(calls, 'invalid_option'))
  })

  it('has its own keys, schedules, definitions and blobs', async () => {
    const engine = await stage().working({ workflows: [waiter], blobs: temporaryFolder() })
    const [acme, other] = [engine.tenant('acme'), engine.tenant('other')]
    const [ours, theirs] = await Promise.all(
      [acme, other].map((t) => t.start(waiter, 0, { key: 'k' })),
    )
    await other.signal({ workflow: waiter, key: 'k' }, 'go', 'theirs')
    await engine.signal({ workflow: waiter, key: 'k', tenant: 'acme' }, 'go', 'ours')
    expect([await acme.result(ours.id), await other.result(theirs.id)]).toEqual(['ours', 'theirs'])

    await acme.schedules.set({ name: 'yearly', workflow: waiter, cron: '0 0 1 1 *' })
    await acme.definitions.publish('journey', 'welcome', {})
    const { key } = await acme.blobs.put('passport')
    const calls = {
      schedule: () => other.schedules.get('yearly'),
      pause: () => other.schedules.pause('yearly'),
      definition: () => other.definitions.get('journey', 'welcome'),
      blob: () => other.blobs.get(key),
    }
    expect(await refusals(calls)).toEqual(all(calls, 'not_found'))
    const lists = [
      other.schedules.list(),
      other.definitions.list({ kind: 'journey' }),
      other.blobs.list(),
    ]
    expect((await Promise.all(lists)).flatMap(({ items }) => items)).toEqual([])
  })

  it('sees only its own places in the line of a shared capacity', async () => {
    const inside = gate()
    const ocr = capacity({ name: 'ocr', slots: 1 })
    const flow = workflow({ name: 'flow' }, (ctx) =>
      ctx.step('read', () => inside.pass(), { capacity: ocr }),
    )
    const engine = await stage().working({ workflows: [flow] })
    await engine.start(flow)
    await inside.reached
    await startWaiting(engine.tenant('acme'), flow)
    const runId = await startWaiting(engine.tenant('other'), flow)
    expect((await engine.tenant('other').capacities.line('ocr')).items).toMatchObject([{ runId }])
    inside.open()
  })
})
