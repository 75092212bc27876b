import { once } from 'node:events'
import { createServer } from 'node:http2'
import { createEndpointHandler, service } from '@restatedev/restate-sdk'

// A plain service is Restate's fastest way. Unlike the others' runs, it is not kept once it ends.
const bench = service({
  name: 'bench',
  handlers: {
    async threeSteps(ctx, input) {
      const a = await ctx.run('a', async () => input + 1)
      const b = await ctx.run('b', async () => a + 1)
      return ctx.run('c', async () => b + 1)
    },
  },
  options: { journalRetention: 0 },
})

export default async function open() {
  const server = createServer(createEndpointHandler({ services: [bench], logger: () => {} }))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return { url: `http://127.0.0.1:${server.address().port}`, close: () => {} }
}
