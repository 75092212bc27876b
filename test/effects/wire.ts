import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import http from 'node:http'
import https from 'node:https'
import net from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { promisify } from 'node:util'
import { generate } from 'selfsigned'
import { expect, onTestFinished } from 'vitest'
import { HttpClient } from '../../src/engine/effects/fetch.ts'

export const POST = { method: 'POST', body: 'order' }

export function attempt(mayLeave = () => true) {
  const client = new HttpClient()
  onTestFinished(() => client.close())
  const controller = new AbortController()
  const wire = client.wire({ abortSignal: controller.signal, mayLeave })
  const writes = () => ({ left: wire.writesLeft, unanswered: wire.writesUnanswered })
  return { client, controller, fetch: wire.fetch, writes }
}

export async function listen(server, scheme = 'http') {
  const sockets = []
  server.on('connection', (socket) => sockets.push(socket.on('error', () => {})))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy()
    server.close()
  })
  return {
    url: `${scheme}://127.0.0.1:${server.address().port}`,
    sockets,
    open: () => sockets.filter((socket) => !socket.destroyed).length,
  }
}

/** Counts raw bytes, so that even half a request would show. */
export async function listenSilently(scheme = 'http') {
  let bytes = 0
  const server = net.createServer((socket) =>
    socket.on('data', (chunk) => {
      bytes += chunk.length
    }),
  )
  return { ...(await listen(server, scheme)), bytes: () => bytes }
}

export async function serve(answer = (response, _request) => response.end('ok'), tls = undefined) {
  const requests = []
  const handle = async (request, response) => {
    const { method, url, headers } = request
    const arrived = { method, url, headers }
    requests.push(arrived)
    arrived.body = await buffer(request)
    answer(response, request)
  }
  const server = tls ? https.createServer(tls, handle) : http.createServer(handle)
  server.keepAliveTimeout = 600_000
  return { ...(await listen(server, tls ? 'https' : 'http')), requests, server }
}

export const serveBytes = (bytes) => serve((response) => response.socket.end(bytes))
export const failure = (promise) => promise.then(expect.unreachable, (error) => error)

export async function certificate() {
  const { cert, private: key } = await generate([{ name: 'commonName', value: 'test' }], {
    keyType: 'ec',
    algorithm: 'sha256',
    extensions: [{ name: 'subjectAltName', altNames: [{ type: 7, ip: '127.0.0.1' }] }],
  })
  return { cert, key }
}

/** Runs in a process of its own, which must end by itself and without an unhandled error. */
export async function inProcess(code, { trust = '' } = {}) {
  const folder = await mkdtemp(join(tmpdir(), 'certeza-fetch-'))
  onTestFinished(() => rm(folder, { recursive: true }))
  await writeFile(join(folder, 'ca.pem'), trust)
  const source = new URL('../../src/engine/effects/fetch.ts', import.meta.url)
  const script = `
    const { HttpClient } = await import(${JSON.stringify(source)})
    const client = new HttpClient()
    const controller = new AbortController()
    const wire = client.wire({ abortSignal: controller.signal, mayLeave: () => true })
    const post = (url) => wire.fetch(url, { method: 'POST', body: 'order' })
    ${code}`
  const { stdout, stderr } = await promisify(execFile)(
    process.execPath,
    ['--expose-gc', '--import', 'tsx', '--input-type=module', '--eval', script],
    {
      env: { ...process.env, ...(trust && { NODE_EXTRA_CA_CERTS: join(folder, 'ca.pem') }) },
      timeout: 60_000,
    },
  )
  expect(stderr).toBe('')
  return stdout.trim().split('\n')
}
