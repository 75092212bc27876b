import assert from 'node:assert/strict'
import { createEngine, workflow } from '../../dist/index.js'

const child = workflow({ name: 'child' }, (ctx, n) => ctx.step('double', () => n * 2))

const parent = workflow({ name: 'parent' }, async (ctx, count) => {
  const children = Array.from({ length: count }, (_, n) => ctx.child(`child:${n}`, child, n))
  return (await Promise.all(children)).reduce((sum, value) => sum + value, 0)
})

/** Milliseconds that one parent takes, for each number of children. */
export default async function measure(database, { counts }) {
  const engine = await createEngine({ database, workflows: [parent, child] })
  await engine.work()
  async function time(count) {
    const startedAt = performance.now()
    const { id } = await engine.start(parent, count)
    assert.equal(await engine.result(id), count * (count - 1))
    return performance.now() - startedAt
  }
  // Warm, so that start-up does not flatter the ratio by slowing the small parent.
  await time(3000)
  const times = []
  for (const count of counts) times.push(await time(count))
  await engine.close()
  return times
}
