import { once } from 'node:events'
import http from 'node:http'
import { createEngine } from '../../dist/index.js'
import { createServer } from '../../dist/server/index.js'

export const KEY = 'the-admin-key-of-this-benchmark'

/** The API and a worker in this process. `call` sends JSON, unless it is given a `type`. */
export async function serve(database, modules, blobs) {
  const engine = await createEngine({ database, blobs })
  const server = await createServer({ engine, adminKey: KEY, modules })
  await engine.work()
  const socket = http.createServer(server.listener).listen(0, '127.0.0.1')
  await once(socket, 'listening')
  return {
    async call(method, path, content, type) {
      const url = `http://127.0.0.1:${socket.address().port}/v1/tenants/${path}`
      const headers = { authorization: `Bearer ${KEY}`, 'content-type': type ?? 'application/json' }
      const body = type ? content : JSON.stringify(content)
      const response = await fetch(url, { method, headers, body, duplex: 'half' })
      if (!response.ok) throw new Error(await response.text())
      return response.json()
    },
    async close() {
      await server.close()
      await engine.close()
    },
  }
}
