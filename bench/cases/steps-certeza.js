import { createEngine, workflow } from '../../dist/index.js'
import { runsPerSecond } from './load.js'

const threeSteps = workflow({ name: 'three-steps' }, async (ctx, input) => {
  const a = await ctx.step('a', async () => input + 1)
  const b = await ctx.step('b', async () => a + 1)
  return ctx.step('c', async () => b + 1)
})

export default async function measure(database, { callers }) {
  const engine = await createEngine({ database, workflows: [threeSteps] })
  await engine.work({ concurrency: callers })
  const rate = await runsPerSecond(callers, async (input) => {
    const { id } = await engine.start(threeSteps, input)
    return engine.result(id)
  })
  await engine.close()
  return rate
}
