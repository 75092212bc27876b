import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'

/** Adds 3 to each number that is posted. Closing it gives how many were. */
export default async function open() {
  let count = 0
  const server = createServer(async (request, response) => {
    const { input } = await json(request)
    response.setHeader('content-type', 'application/json')
    response.end(JSON.stringify({ id: String(++count), sum: input + 3 }))
  })
  await once(server.listen({ port: 0, host: '127.0.0.1', backlog: 4096 }), 'listening')
  return { url: `http://127.0.0.1:${server.address().port}`, close: () => count }
}
