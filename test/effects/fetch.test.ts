import { getEventListeners, once } from 'node:events'
import net from 'node:net'
import { inspect } from 'node:util'
import { describe, expect, test } from 'vitest'
import { NeverLeft } from '../../src/engine/effects/fetch.ts'
import {
  attempt,
  certificate,
  failure,
  inProcess,
  listen,
  listenSilently,
  POST,
  serve,
  serveBytes,
} from './wire.ts'

describe('a request that never left', () => {
  test('a refused connection names the origin and the cause, and not the path', async () => {
    const { url, server } = await serve()
    await once(server.close(), 'close')
    const { fetch, writes } = attempt()
    const error = await failure(fetch(`${url}/hunter2?token=hunter2`, POST))
    expect(error).toBeInstanceOf(NeverLeft)
    expect(error.message).toMatch(`The request to ${url} never left: connect ECONNREFUSED`)
    expect(error.cause.code).toBe('ECONNREFUSED')
    expect(inspect(error)).not.toContain('hunter2')
    expect(writes()).toEqual({ left: 0, unanswered: 0 })
  })

  test('when mayLeave says no, the connection closes without a byte', async () => {
    const { url, sockets, open, bytes } = await listenSilently()
    const { fetch, writes } = attempt(() => false)
    await expect(fetch(url, POST)).rejects.toThrow(NeverLeft)
    await expect.poll(() => [sockets.length, open()]).toEqual([1, 0])
    expect(bytes()).toBe(0)
    expect(writes()).toEqual({ left: 0, unanswered: 0 })
  })

  test('mayLeave is asked on a kept connection, and after a slow body has been read', async () => {
    const { url, requests, open } = await serve()
    let allowed = true
    const { fetch, writes } = attempt(() => allowed)
    await (await fetch(url, POST)).text()
    async function* slowly() {
      yield Buffer.from('first')
      await new Promise((resolve) => setTimeout(resolve, 20))
      allowed = false
    }
    await expect(fetch(url, { method: 'POST', body: slowly() })).rejects.toThrow(NeverLeft)
    await expect.poll(open).toBe(0)
    expect(requests).toHaveLength(1)
    expect(writes()).toEqual({ left: 1, unanswered: 0 })
  })

  test('a signal that has fired, ours or the caller’s, opens no connection', async () => {
    const { url, sockets } = await serve()
    const { fetch, controller } = attempt()
    const signal = AbortSignal.abort()
    await expect(fetch(url, { ...POST, signal })).rejects.toThrow(NeverLeft)
    await expect(fetch(new Request(url, { ...POST, signal }))).rejects.toThrow(NeverLeft)
    controller.abort(new Error('time is up'))
    await expect(fetch(url, POST)).rejects.toThrow('never left: time is up')
    expect(sockets).toEqual([])
  })

  test('an abort does not wait for a body that never ends', async () => {
    const { url } = await serve()
    const { fetch, controller } = attempt()
    const sending = fetch(url, { method: 'POST', body: new ReadableStream() })
    controller.abort()
    await expect(sending).rejects.toThrow(NeverLeft)
  })

  const failing = () => new ReadableStream({ pull: (stream) => stream.error(new Error('disk')) })
  const endless = (chunk) => new ReadableStream({ pull: (stream) => stream.enqueue(chunk) })
  test.for([
    ['a URL that does not parse', () => ['hunter2']],
    ['another scheme', () => ['data:,hunter2']],
    ['credentials in the URL', (url) => [url.replace('//', '//me:hunter2@')]],
    ['a line break in a header', (url) => [url, { headers: { key: 'hunter2\r\nother: 1' } }]],
    ['a header beyond Latin-1', (url) => [url, { headers: { key: 'hunter2€' } }]],
    ['a control character in a header', (url) => [url, { headers: { key: 'hunter2\u0001' } }]],
    ['a bad header name', (url) => [url, { headers: { 'Bearer hunter2': '' } }]],
    ['a wrong length', (url) => [url, { ...POST, headers: { 'content-length': '1' } }]],
    ['a bad method', (url) => [url, { method: 'POST /' }]],
    ['CONNECT', (url) => [url, { method: 'CONNECT' }]],
    ['a GET with a body', (url) => [url, { body: 'hunter2' }]],
    ['a body that fails', (url) => [url, { method: 'POST', body: failing() }]],
    ['an endless body', (url) => [url, { method: 'POST', body: endless(Buffer.alloc(2 ** 20)) }]],
  ])('%s sends nothing, and the error holds no secret', async ([, request]) => {
    const { url, bytes, open } = await listenSilently()
    const { fetch, writes, client } = attempt()
    const error = await failure(fetch(...request(url)))
    expect(error).toBeInstanceOf(NeverLeft)
    expect(inspect(error)).not.toContain('hunter2')
    await client.close()
    await expect.poll(open).toBe(0)
    expect([bytes(), writes().left]).toEqual([0, 0])
  })

  test('a closed client sends nothing', async () => {
    const { url, sockets } = await serve()
    const { fetch, client } = attempt()
    await client.close()
    await expect(fetch(url, POST)).rejects.toThrow('never left: the engine has closed')
    expect(sockets).toEqual([])
  })
})

describe('TLS', () => {
  test('a certificate that is not trusted gets no request', async () => {
    const { url, requests } = await serve(undefined, await certificate())
    const error = await failure(attempt().fetch(url, POST))
    expect(error).toBeInstanceOf(NeverLeft)
    expect(error.cause.code).toBe('DEPTH_ZERO_SELF_SIGNED_CERT')
    expect(requests).toEqual([])
  })

  test('a reset in the handshake never left, and a reset after the request did', async () => {
    const tls = await certificate()
    const early = await listen(
      net.createServer((socket) => socket.once('data', () => socket.resetAndDestroy())),
      'https',
    )
    const late = await serve((response, { url }) => {
      if (url === '/reset') late.sockets.at(-1).resetAndDestroy()
      else response.setHeader('connection', 'close').end('ok')
    }, tls)
    const lines = await inProcess(
      `for (const url of ${JSON.stringify([early.url, late.url, `${late.url}/reset`])}) {
        const outcome = await post(url).then((reply) => reply.text(), (e) => e.name + ' ' + e.cause.code)
        console.log([outcome, wire.writesLeft, wire.writesUnanswered].join(' '))
      }`,
      { trust: tls.cert },
    )
    expect(lines).toEqual(['NeverLeft ECONNRESET 0 0', 'ok 1 0', 'TypeError ECONNRESET 2 1'])
    expect(late.requests).toHaveLength(2)
  })

  test('an abort in the handshake rejects at once, and nothing leaves when it completes', async () => {
    const tls = await certificate()
    const { server, requests } = await serve(undefined, tls)
    const holder = net.createServer({ pauseOnConnect: true })
    const gate = await listen(holder, 'https')
    const connected = once(holder, 'connection')
    const control = await serve(async (response, { url }) => {
      const [socket] = await connected
      if (url === '/finish-handshake') {
        server.emit('connection', socket)
        await new Promise((resolve) => socket.on('close', resolve))
      }
      response.end()
    })
    const lines = await inProcess(
      `const sending = post('${gate.url}').catch((error) => error.name)
      await fetch('${control.url}/await-handshake')
      controller.abort()
      console.log(await sending)
      await fetch('${control.url}/finish-handshake')
      console.log(String(wire.writesLeft))`,
      { trust: tls.cert },
    )
    expect(lines).toEqual(['NeverLeft', '0'])
    expect(requests).toEqual([])
  })

  test('closing the client drops a handshake that has stalled', async () => {
    const { url, open, bytes } = await listenSilently('https')
    const { fetch, client } = attempt()
    const sending = failure(fetch(url, POST))
    await expect.poll(bytes).toBeGreaterThan(0)
    await client.close()
    expect(await sending).toBeInstanceOf(NeverLeft)
    // Sooner than the connect timeout would do it.
    await expect.poll(open, { timeout: 8000 }).toBe(0)
  })
})

describe('a request that left', () => {
  test('a write is unanswered until its status comes, and reads are not counted', async () => {
    const held = []
    const { url } = await serve((response, { method }) =>
      method === 'DELETE' ? held.push(response) : response.end(),
    )
    const { fetch, writes } = attempt()
    for (const method of ['GET', 'head', 'OPTIONS']) await fetch(url, { method })
    expect(writes()).toEqual({ left: 0, unanswered: 0 })
    const sending = fetch(url, { method: 'DELETE' })
    await expect.poll(() => held.length).toBe(1)
    held[0].writeEarlyHints({ link: '</a>; rel=preload' })
    await fetch(url)
    expect(writes()).toEqual({ left: 1, unanswered: 1 })
    held[0].writeHead(500).flushHeaders()
    expect((await sending).status).toBe(500)
    expect(writes()).toEqual({ left: 1, unanswered: 0 })
  })

  test.for(['POST', 'PUT', 'GET'])('a %s lost on a kept socket is not re-sent', async (method) => {
    const { url, requests, sockets } = await serve((response, request) =>
      request.url === '/lost' ? response.socket.destroy() : response.end(),
    )
    const { fetch, writes } = attempt()
    await (await fetch(url)).text()
    await new Promise(setImmediate)
    const error = await failure(fetch(`${url}/lost`, { method }))
    expect(error).not.toBeInstanceOf(NeverLeft)
    expect(error.message).toMatch(`The request to ${url} left, but no answer came`)
    expect(sockets).toHaveLength(1)
    await fetch(url)
    expect(requests.map((request) => request.url)).toEqual(['/', '/lost', '/'])
    expect(writes().unanswered).toBe(method === 'GET' ? 0 : 1)
  })

  test.for([301, 303, 307, 308, 401, 408, 421, 503])('a %i is only handed back', async (status) => {
    const { url, requests } = await serve((response) =>
      response.writeHead(status, { location: '/elsewhere', 'retry-after': '0' }).end(),
    )
    const reply = await attempt().fetch(url, { ...POST, redirect: 'follow' })
    expect([reply.status, reply.headers.get('location')]).toEqual([status, '/elsewhere'])
    expect(requests).toHaveLength(1)
  })

  test('concurrent requests share no connection, and each arrives once', async () => {
    const held = []
    const { url, requests, sockets } = await serve((response) => held.push(response))
    const { fetch, writes, controller } = attempt()
    const sending = Array.from({ length: 20 }, () => fetch(url, POST).catch(() => 'lost'))
    await expect.poll(() => held.length).toBe(20)
    held.pop().socket.destroy()
    for (const response of held) response.end()
    expect((await Promise.all(sending)).filter((reply) => reply === 'lost')).toHaveLength(1)
    expect([requests.length, sockets.length]).toEqual([20, 20])
    expect(writes()).toEqual({ left: 20, unanswered: 1 })
    expect(getEventListeners(controller.signal, 'abort')).toEqual([])
  })

  test.for(['our', 'the caller’s'])('an abort by %s signal leaves it unanswered', async (who) => {
    const held = []
    const { url, requests, open } = await serve((response) => held.push(response))
    const { fetch, writes, controller } = attempt()
    const callers = new AbortController()
    const sending = failure(fetch(url, { ...POST, signal: callers.signal }))
    await expect.poll(() => held.length).toBe(1)
    const reason = new Error('time is up')
    const aborted = who === 'our' ? controller : callers
    aborted.abort(reason)
    expect(await sending).toBe(reason)
    await expect.poll(open).toBe(0)
    expect(writes()).toEqual({ left: 1, unanswered: 1 })
    expect(requests).toHaveLength(1)
  })

  test.for(['not HTTP\r\n\r\n', 'HTTP/1.1 999 Odd\r\n\r\n', 'HTTP/1.1 200 OK\r\nconte'])(
    'the answer %j is no answer',
    async (bytes) => {
      const { fetch, writes } = attempt()
      await expect(fetch((await serveBytes(bytes)).url, POST)).rejects.toThrow(/left, but/)
      expect(writes()).toEqual({ left: 1, unanswered: 1 })
    },
  )

  test('an hour’s wait for the status, and another for the body, cut nothing short', async () => {
    let hold = (_response) => {}
    const held = new Promise((resolve) => {
      hold = resolve
    })
    const { url } = await serve(async (response, request) => {
      if (request.url === '/slow') return hold(response)
      if (request.url === '/status') (await held).write('a')
      if (request.url === '/body') (await held).end('b')
      response.end()
    })
    const lines = await inProcess(
      `const { tick } = (await import('undici/lib/util/timers.js')).default
      const wait = () => { tick(1000); tick(3_600_000) }
      const sending = post('${url}/slow')
      while (wire.writesLeft === 0) await new Promise(setImmediate)
      wait()
      await post('${url}/status')
      const reply = await sending
      wait()
      await post('${url}/body')
      console.log(await reply.text())`,
    )
    expect(lines).toEqual(['ab'])
  })
})

test('a connection that has closed is not kept in memory', async () => {
  const { url } = await serve((response) => response.setHeader('connection', 'close').end())
  const lines = await inProcess(
    `const sockets = []
    const { subscribe } = await import('node:diagnostics_channel')
    subscribe('undici:client:connected', ({ socket }) => sockets.push(new WeakRef(socket)))
    for (let n = 0; n < 50; n++) await (await post('${url}')).text()
    await new Promise(setImmediate)
    gc()
    console.log(sockets.length + '\\n' + sockets.filter((socket) => socket.deref()).length)`,
  )
  expect(lines[0]).toBe('50')
  expect(Number(lines[1])).toBeLessThan(10)
})
