import { once } from 'node:events'
import { createServer, type IncomingHttpHeaders } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'

export interface Call {
  method: string
  url: URL
  headers: IncomingHttpHeaders
  body: string
}

export interface Answer {
  status: number
  headers?: Record<string, string>
  json: unknown
}

export interface Served {
  url: string
  calls: Call[]
  close(): void
}

/** A JSON service on a free local port. Answering `'lost'` drops the connection instead. */
export async function serve(
  answer: (call: Call) => Answer | 'lost' | Promise<Answer | 'lost'>,
): Promise<Served> {
  const calls: Call[] = []
  const server = createServer(async (request, response) => {
    const { method = 'GET', url = '/', headers } = request
    const call = { method, url: new URL(url, 'http://local'), headers, body: await text(request) }
    calls.push(call)
    const reply = await answer(call)
    if (reply === 'lost') return response.destroy()
    response.writeHead(reply.status, { 'content-type': 'application/json', ...reply.headers })
    return response.end(JSON.stringify(reply.json))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    calls,
    close: () => server.close().closeAllConnections(),
  }
}
