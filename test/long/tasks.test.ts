import { setTimeout as sleep } from 'node:timers/promises'
import { workflow } from 'certeza'
import { expect, it } from 'vitest'
import { onBothDatabases, run, times, untilRun } from '../support/engine.ts'
import { moveClock, pagesOf, startWaiting, taskOf } from './support.ts'

const question = { title: 'Refund?', choices: ['accept', 'reject'] }
const review = workflow({ name: 'review' }, (ctx, more) =>
  ctx.ask('review', { ...question, ...more }),
)
const accept = { choice: 'accept', by: 'front-desk' }

onBothDatabases('tasks', (stage) => {
  async function asked(more?) {
    const { working, schema } = stage()
    const engine = await working({ workflows: [review] })
    const id = await startWaiting(engine, review, more)
    return { engine, schema, id, task: await taskOf(engine, id) }
  }

  it('keeps a decision with its author and date, for the run, the task and the history', async () => {
    const { engine, id, task } = await asked({ payload: { amount: 120n } })
    expect(task).toMatchObject({ ...question, runId: id, payload: { amount: 120n }, at: null })
    const decided = await engine.tasks.decide(task.id, { ...accept, note: "O'Brien & Sons" })
    const answer = { status: 'decided', ...accept, note: "O'Brien & Sons", at: decided.at }
    expect(decided.at.getTime()).toBeGreaterThanOrEqual(task.createdAt.getTime())
    expect(await engine.result(id)).toEqual(answer)
    expect(await engine.tasks.get(task.id)).toEqual({ ...task, ...answer })
    expect((await engine.runs.history(id)).items).toContainEqual(
      expect.objectContaining({ kind: 'task', event: 'completed', id: task.id, value: answer }),
    )
  })

  it('refuses a second decision, naming the first, which stands', async () => {
    const { engine, id, task } = await asked()
    const { at } = await engine.tasks.decide(task.id, accept)
    const refusal = {
      code: 'conflict',
      message: `Task "Refund?" was already decided as "accept" by front-desk at ${at.toISOString()}. That stands.`,
    }
    const second = engine.tasks.decide(task.id, { choice: 'reject', by: 'night-desk' })
    await expect(second).rejects.toMatchObject(refusal)
    await expect(engine.tasks.withdraw(task.id)).rejects.toMatchObject(refusal)
    expect(await engine.result(id)).toMatchObject(accept)
  })

  it('stays open after a wrong choice, a missing author or a rolled-back decision', async () => {
    const { engine, task } = await asked()
    const decide = (decision) => engine.tasks.decide(task.id, decision)
    await expect(decide({ ...accept, choice: 'acept' })).rejects.toThrow(
      'Did you mean "accept"? Give one of accept, reject.',
    )
    await expect(decide({ by: 'front-desk' })).rejects.toThrow(/choice .* is undefined/)
    await expect(decide({ choice: 'accept' })).rejects.toThrow(/author of the decision/)
    await expect(decide({ ...accept, note: 'a\0b' })).rejects.toThrow(/without NUL/)
    await expect(engine.tasks.decide('17', accept)).rejects.toMatchObject({ code: 'not_found' })
    const undone = engine.transaction(async (transaction) => {
      await decide({ ...accept, transaction })
      throw new Error('changed my mind')
    })
    await expect(undone).rejects.toThrow('changed my mind')
    expect(await engine.tasks.get(task.id)).toEqual(task)
  })

  it('lets the run go on undecided when its task is withdrawn', async () => {
    const { engine, id, task } = await asked()
    const author = { by: 'front-desk', note: 'Opened twice' }
    await engine.tasks.withdraw(task.id, author)
    expect(await engine.result(id)).toMatchObject({ status: 'withdrawn', choice: null, ...author })
    await expect(engine.tasks.decide(task.id, accept)).rejects.toThrow(
      /already withdrawn by front-desk at .* \(Opened twice\)/,
    )
  })

  it.for(['goes on', 'is cancelled'])(
    'expires on time with no worker there, and stays so when the run %s',
    async (then) => {
      const { engine, schema, id, task } = await asked({ timeout: '1h' })
      await engine.worker.stop()
      await moveClock(engine, schema, '2 hours')
      const expired = { ...task, status: 'expired', at: task.expiresAt }
      expect((await engine.tasks.list({ status: 'expired' })).items).toEqual([expired])
      expect((await engine.tasks.list({ status: 'open' })).items).toEqual([])
      await expect(engine.tasks.decide(task.id, accept)).rejects.toThrow(/"Refund\?" expired at/)
      if (then === 'is cancelled') await engine.runs.cancel(id)
      await engine.work()
      expect(await engine.result(id).catch((error) => error)).toMatchObject(
        then === 'goes on' ? { status: 'expired', at: task.expiresAt } : { name: 'Cancelled' },
      )
      expect(await engine.tasks.get(task.id)).toEqual(expired)
    },
  )

  it('tells the decider, the task and the run the same when a decision races the timeout', async () => {
    const engine = await stage().working({ workflows: [review] })
    await Promise.all(
      times(16, async (n) => {
        const { id } = await engine.start(review, { timeout: '400ms' })
        const task = await taskOf(engine, id)
        await sleep(Math.max(0, task.expiresAt - Date.now() - 100 + n * 8))
        const told = await engine.tasks.decide(task.id, accept).then(
          ({ status }) => status,
          ({ message }) => message.match(/expired/)[0],
        )
        expect((await engine.result(id)).status).toBe(told)
        expect((await engine.tasks.get(task.id)).status).toBe(told)
      }),
    )
  })

  it('withdraws a task that lost a race when its run ends', async () => {
    const flow = workflow({ name: 'flow' }, (ctx) =>
      Promise.race([ctx.ask('review', question), ctx.waitForSignal('go')]),
    )
    const engine = await stage().working({ workflows: [flow] })
    const id = await startWaiting(engine, flow)
    const task = await taskOf(engine, id)
    await engine.signal(id, 'go')
    await untilRun(engine, id, 'completed')
    await expect(engine.tasks.decide(task.id, accept)).rejects.toThrow(/withdrawn.*Its run ended/)
  })

  it('lists newest first, by status and run, a page at a time', async () => {
    const flow = workflow({ name: 'flow' }, (ctx) =>
      Promise.all(times(5, (n) => ctx.ask(`t${n}`, question))),
    )
    const engine = await stage().working({ workflows: [flow, review] })
    const runId = await startWaiting(engine, flow)
    const other = await taskOf(engine, await startWaiting(engine, review))
    await engine.tasks.decide(other.id, accept)
    const steps = async (filter) =>
      (await pagesOf(engine.tasks.list, filter)).map((page) => page.map(({ step }) => step))
    expect(await steps({ runId, limit: 2 })).toEqual([['t4', 't3'], ['t2', 't1'], ['t0']])
    expect(await steps({ status: 'decided' })).toEqual([['review']])
    expect(await steps({ status: 'open', limit: 5 })).toEqual([['t4', 't3', 't2', 't1', 't0']])
    await expect(engine.tasks.list({ status: 'opened' })).rejects.toThrow(/mean "open"/)
    await expect(engine.tasks.list({ cursor: 'x' })).rejects.toThrow(/earlier page/)
  })

  it('opens no task for a question that cannot be answered', async () => {
    const engine = await stage().working({ workflows: [review] })
    await expect(run(engine, review, { choices: [] })).rejects.toThrow(/1 to 100 choices/)
    await expect(run(engine, review, { title: ' ' })).rejects.toThrow(/title of task "review"/)
    expect((await engine.tasks.list()).items).toEqual([])
  })
})
