import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { httpEffect } from '../../dist/connectors/index.js'
import { createEngine, workflow } from '../../dist/index.js'

const threeSteps = workflow({ name: 'three-steps' }, async (ctx, input) => {
  const a = await ctx.step('a', async () => input + 1)
  const b = await ctx.step('b', async () => a + 1)
  return ctx.step('c', async () => b + 1)
})

export default async function open({ database, role, callers, receiver, embedded, retention }) {
  const post = receiver && httpEffect({ name: 'post', url: receiver })
  const oneEffect = workflow(
    { name: 'one-effect' },
    async (ctx, input) => (await ctx.effect('post', post, { input })).sum,
  )
  const chosen = post ? oneEffect : threeSteps
  const folder = embedded && mkdtempSync(join(tmpdir(), 'certeza-bench-'))
  const engine = await createEngine({
    ...{ database: folder ? { folder } : database, retention },
    ...{ workflows: [chosen], effects: post ? [post] : [] },
  })
  if (role !== 'client') await engine.work({ concurrency: callers })
  return {
    run: async (input) => engine.result((await engine.start(chosen, input)).id),
    /** Gives the most memory that this process has had. */
    async close() {
      await engine.close()
      if (folder) rmSync(folder, { recursive: true })
      return process.resourceUsage().maxRSS * 1024
    },
  }
}
