import { workflow } from 'certeza'
import { expect, it } from 'vitest'
import { gate, onBothDatabases, times } from '../support/engine.ts'
import { failureOf, held, OPERATOR, shop, untilEffect } from './carrier.ts'

onBothDatabases('An effect', (stage) => {
  it("that is named after its run's id is not repeated by a rerun", async () => {
    const part = workflow({ name: 'part' }, (ctx, what) => ctx.effect('ship', opened.ship, what))
    const opened = await shop(stage(), {
      body: (ctx, ship) =>
        Promise.all([
          ctx.effect(`ship:${ctx.runId}`, ship, ctx.lineageId),
          ctx.effect('shared', ship, 'books', { intent: `order:${ctx.runId}` }),
          ctx.child(`part:${ctx.runId}`, part, 'bricks'),
        ]),
      workflows: () => [part],
    })
    const { carrier, engine, start } = opened
    const id = await start()
    const first = await engine.result(id)
    expect(await engine.result((await engine.runs.rerun(id)).id)).toEqual(first)
    expect(carrier.shipments).toHaveLength(3)
  })

  it("keeps a person's correction although the rerun would send yet another input", async () => {
    const { carrier, engine, start } = await shop(stage(), {
      script: [422],
      work: { concurrency: 1 },
      body: (ctx, ship) => ctx.effect('ship', ship, `wrong ${ctx.runId}`),
    })
    const id = await start()
    await failureOf(engine, id)
    const refusal = await untilEffect(engine, id, 'closed')
    const { runId } = await engine.effects.correct(refusal.id, { ...OPERATOR, input: 'fixed' })
    expect(await engine.result(runId)).toMatchObject({ order: 'fixed' })
    expect(carrier.posts.map(({ order }) => order)).toEqual([`wrong ${id}`, 'fixed'])
  })

  it("in doubt keeps its run's place ahead of a backlog", async () => {
    const sending = gate()
    const postsSeen = []
    const { carrier, engine, start } = await shop(stage(), {
      keys: true,
      script: [held(sending, 'lose')],
      work: { concurrency: 1 },
      retry: { delay: 20 },
      workflows: () => [
        workflow({ name: 'bulk' }, (ctx) =>
          ctx.step('work', async () => {
            postsSeen.push(carrier.posts.length)
            await new Promise((resolve) => setTimeout(resolve, 20))
          }),
        ),
      ],
    })
    const id = await start()
    await sending.reached
    await Promise.all(times(200, () => engine.start('bulk')))
    sending.open()
    await engine.result(id)
    expect(postsSeen.filter((posts) => posts === 1).length).toBeLessThan(100)
  })
})
