import { capacity, effect, workflow } from 'certeza'
import { expect, it } from 'vitest'
import { onPostgres, query, untilRun } from '../support/engine.ts'
import { openProxy } from '../support/proxy.ts'

/** A workflow that makes every kind of write, and notes each time that its code is really run. */
function everything() {
  const done = []
  const note = (what) => () => {
    done.push(what)
    return what
  }
  const line = capacity({ name: 'line', slots: 1 })
  const pay = effect({ name: 'pay', send: note('pay') })
  const mail = effect({ name: 'mail', capacity: line, send: note('mail') })
  const child = workflow({ name: 'child' }, (ctx) => ctx.step('work', note('child')))
  const parent = workflow({ name: 'parent' }, async (ctx) => {
    const results = [
      await ctx.step('step', note('step')),
      await ctx.step('limited', note('limited'), { capacity: line }),
      await ctx.effect('pay', pay),
      await ctx.effect('mail', mail),
      await ctx.child('child', child),
      (await ctx.ask('review', { title: 'Go on?', choices: ['yes', 'no'] })).choice,
      (await ctx.waitForSignal('go')).payload,
    ]
    const { received } = await ctx.waitForSignal('go', { timeout: '10ms' })
    return { results, signalledTwice: received }
  })
  return { done, parent, workflows: [parent, child], effects: [pay, mail] }
}

onPostgres('a commit whose acknowledgement is cut', (stage) => {
  it.each([
    ['a start', /start_runs/],
    ['a keyed start', /start_runs/, { key: 'only' }],
    ['a coalesced start', /start_runs/, { coalesce: 'only' }],
    ['a claim', /claim_jobs/],
    ['a signal', /send_signals/],
    ['a step', /append_entries/],
    ['a turn at a capacity', /capacity_turn/],
    ["an effect's beginning", /begin_effects/],
    ["an effect's confirmation", /confirm_effects/],
    ["a queued effect's intent", /save_effect/],
    ["a queued effect's attempt", /save_effect[\s\S]*"type":"attempt"/],
    ["a queued effect's answer", /save_effect[\s\S]*"type":"answer"/],
    ["a child's start", /start_children/],
    ["a task's opening", /open_tasks/],
    ['a parking', /park_jobs/],
    ["a child's end", /finish_runs/],
    ["a run's end", /finish_runs[\s\S]*signalledTwice/],
  ])('does nothing twice and strands nothing: %s', async (_, statement, options?) => {
    const proxy = await openProxy()
    const { open, schema } = stage()
    const { done, parent, workflows, effects } = everything()
    const engine = await open({ database: proxy.url, workflows, effects })
    let cut = false
    void proxy.cutAcknowledgement(statement).then(() => {
      cut = true
    })

    const { id, created } = await engine.start(parent, undefined, options)
    await engine.work({ lease: '2s' })
    await untilRun(engine, id, { status: 'waiting', waitingFor: [{ kind: 'task' }] })
    const { items: tasks } = await engine.tasks.list()
    await engine.signal(id, 'go', 'signal')
    await engine.tasks.decide(tasks[0].id, { choice: 'yes', by: 'reviewer' })

    const once = ['step', 'limited', 'pay', 'mail', 'child']
    expect(await engine.result(id, { timeout: '30s' })).toEqual({
      results: [...once, 'yes', 'signal'],
      signalledTwice: false,
    })
    expect({ cut, created, done, tasks: tasks.length }).toEqual({
      cut: true,
      created: true,
      done: once,
      tasks: 1,
    })
    expect((await engine.runs.list()).items).toHaveLength(2)
    expect(await query(`SELECT * FROM ${schema}.queue`)).toEqual([])
    expect(await query(`SELECT * FROM ${schema}.capacity_tickets`)).toEqual([])
  })
})
