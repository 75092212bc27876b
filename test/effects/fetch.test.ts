import { execFile } from 'node:child_process'
import { getEventListeners, once } from 'node:events'
import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import http from 'node:http'
import https from 'node:https'
import net from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { inspect, promisify } from 'node:util'
import { brotliCompressSync, constants, deflateSync, gzipSync } from 'node:zlib'
import { generate } from 'selfsigned'
import { describe, expect, onTestFinished, test } from 'vitest'
import { HttpClient, NeverLeft } from '../../src/engine/effects/fetch.ts'

const POST = { method: 'POST', body: 'order' }

function attempt(mayLeave = () => true) {
  const client = new HttpClient()
  onTestFinished(() => client.close())
  const controller = new AbortController()
  const wire = client.wire({ abortSignal: controller.signal, mayLeave })
  const writes = () => ({ left: wire.writesLeft, unanswered: wire.writesUnanswered })
  return { client, controller, fetch: wire.fetch, writes }
}

async function listen(server, scheme = 'http') {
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
async function listenSilently(scheme = 'http') {
  let bytes = 0
  const server = net.createServer((socket) =>
    socket.on('data', (chunk) => {
      bytes += chunk.length
    }),
  )
  return { ...(await listen(server, scheme)), bytes: () => bytes }
}

async function serve(answer = (response, _request) => response.end('ok'), tls = undefined) {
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

const serveBytes = (bytes) => serve((response) => response.socket.end(bytes))
const failure = (promise) => promise.then(expect.unreachable, (error) => error)

async function certificate() {
  const { cert, private: key } = await generate([{ name: 'commonName', value: 'test' }], {
    keyType: 'ec',
    algorithm: 'sha256',
    extensions: [{ name: 'subjectAltName', altNames: [{ type: 7, ip: '127.0.0.1' }] }],
  })
  return { cert, key }
}

/** Runs in a process of its own, which must end by itself and without an unhandled error. */
async function inProcess(code, { trust = '' } = {}) {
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

describe('it takes what the standard takes', () => {
  const bytes = new TextEncoder().encode('_año_')
  test.for([
    ['text', () => 'año', 'año', 'text/plain;charset=UTF-8'],
    ['a view of bytes', () => bytes.subarray(1, -1), 'año', undefined],
    ['an ArrayBuffer', () => bytes.buffer, '_año_', undefined],
    ['a Blob', () => new Blob(['año'], { type: 'text/csv' }), 'año', 'text/csv'],
    ['a stream', () => new Blob(['a', 'ño']).stream(), 'año', undefined],
    [
      'a form',
      () => new URLSearchParams({ a: 'ñ&' }),
      'a=%C3%B1%26',
      'application/x-www-form-urlencoded;charset=UTF-8',
    ],
  ])('%s as the body', async ([, body, text, type]) => {
    const { url, requests } = await serve()
    await attempt().fetch(new URL(`${url}/a b?c=d#e`), { method: 'PUT', body: body() })
    expect(requests[0].url).toBe('/a%20b?c=d')
    expect([String(requests[0].body), requests[0].headers['content-type']]).toEqual([text, type])
  })

  test('FormData with a file', async () => {
    const { url, requests } = await serve()
    const body = new FormData()
    body.set('label', new Blob(['año']), 'label.txt')
    await attempt().fetch(url, { method: 'POST', body })
    const [{ body: sent, headers }] = requests
    const form = await new Response(sent, { headers }).formData()
    expect(await form.get('label').text()).toBe('año')
  })

  test('a Request, which the second argument overrides', async () => {
    const { url, requests } = await serve()
    const { fetch, writes } = attempt()
    await fetch(new Request(url, { ...POST, headers: { a: '1' } }))
    const headers = new Headers({ b: '2', 'Content-Type': 'text/csv' })
    await fetch(new Request(url, POST), { method: 'PATCH', headers, body: 'other' })
    expect(requests).toMatchObject([
      { method: 'POST', headers: { a: '1' }, body: Buffer.from('order') },
      {
        method: 'PATCH',
        headers: { b: '2', 'content-type': 'text/csv' },
        body: Buffer.from('other'),
      },
    ])
    expect(writes().left).toBe(2)
  })
})

describe('the response', () => {
  test('is a standard one, with repeated headers and any status text', async () => {
    const { url } = await serveBytes(
      'HTTP/1.1 201 Hecho ✓\r\nSet-Cookie: a=1\r\nSet-Cookie: b=2\r\nVia: x\r\nVia: y\r\n' +
        'X-Name: ✓\r\nContent-Length: 8\r\n\r\n{"id":7}',
    )
    const reply = await attempt().fetch(`${url}/a?b`, POST)
    expect(reply).toBeInstanceOf(Response)
    expect([reply.status, reply.statusText, reply.url]).toEqual([201, 'Hecho ?', `${url}/a?b`])
    expect(reply.headers.getSetCookie()).toEqual(['a=1', 'b=2'])
    expect(reply.headers.get('via')).toBe('x, y')
    expect([await reply.clone().json(), await reply.text()]).toEqual([{ id: 7 }, '{"id":7}'])
  })

  test.for([
    ['POST', 204],
    ['POST', 205],
    ['GET', 304],
    ['HEAD', 200],
  ])('to a %s with status %i has no body', async ([method, status]) => {
    const { url } = await serve((response) =>
      response.writeHead(status, { 'content-encoding': 'gzip' }).end(),
    )
    const reply = await attempt().fetch(url, { method })
    expect([reply.status, reply.body]).toEqual([status, null])
  })

  test.for([
    ['identity', Buffer.from],
    ['gzip', gzipSync],
    ['deflate', deflateSync],
    ['br', (text) => brotliCompressSync(text, { params: { [constants.BROTLI_PARAM_QUALITY]: 1 } })],
  ])('is read whole when large and encoded as %s', async ([encoding, encode]) => {
    const text = Array.from({ length: 300_000 }, (_, n) => n).join()
    const { url } = await serve((response) =>
      response.setHeader('content-encoding', encoding).end(encode(text)),
    )
    expect((await (await attempt().fetch(url)).text()) === text).toBe(true)
  })

  const halfZipped = gzipSync('a whole answer').toString('latin1', 0, 15)
  const CUT_OFF = [
    ['a length', 'Content-Length: 9\r\n\r\nhalf'],
    ['a length, on a closing connection', 'Connection: close\r\nContent-Length: 9\r\n\r\nhalf'],
    ['chunks', 'Transfer-Encoding: chunked\r\n\r\n4\r\nhalf\r\n'],
    [
      'chunks, on a closing connection',
      'Connection: close\r\nTransfer-Encoding: chunked\r\n\r\n4\r\nhalf\r\n',
    ],
    ['gzip', `Content-Encoding: gzip\r\nContent-Length: 15\r\n\r\n${halfZipped}`],
    ['gzip and a length', `Content-Encoding: gzip\r\nContent-Length: 99\r\n\r\n${halfZipped}`],
  ].map(([name, rest]) => [name, Buffer.from(`HTTP/1.1 200 OK\r\n${rest}`, 'latin1')])

  test.for(CUT_OFF)('fails when read if it is cut off: %s', async ([, bytes]) => {
    const { fetch, writes } = attempt()
    const reply = await fetch((await serveBytes(bytes)).url, POST)
    expect(await failure(reply.text())).not.toBeInstanceOf(NeverLeft)
    expect(writes()).toEqual({ left: 1, unanswered: 0 })
  })

  test('frees its connection when cancelled, or left unread until the attempt ends', async () => {
    const { url, open } = await serve((response) => response.write(Buffer.alloc(2 ** 20)))
    const { fetch, controller } = attempt()
    const [cancelled, unread] = await Promise.all([fetch(url), fetch(url)])
    await cancelled.body.cancel()
    await expect.poll(open).toBe(1)
    controller.abort(new Error('the attempt is over'))
    await expect.poll(open).toBe(0)
    await expect(unread.text()).rejects.toThrow('the attempt is over')
  })

  test('keeps its connection for the next attempt when it is small, even unread', async () => {
    const { url, sockets } = await serve()
    const { client } = attempt()
    for (let n = 0; n < 5; n++) {
      const controller = new AbortController()
      await client.wire({ abortSignal: controller.signal, mayLeave: () => true }).fetch(url, POST)
      controller.abort()
      await new Promise(setImmediate)
    }
    expect(sockets).toHaveLength(1)
  })

  test('that nobody reads neither crashes the process nor keeps it alive', async () => {
    const broken = await Promise.all(CUT_OFF.map(([, bytes]) => serveBytes(bytes)))
    const endless = await serve((response, { url }) => {
      response.setHeader('content-encoding', url.slice(1))
      response.write(url === '/gzip' ? gzipSync(Buffer.alloc(2 ** 20)) : Buffer.alloc(2 ** 20))
    })
    const urls = [...broken.map(({ url }) => url), `${endless.url}/gzip`, `${endless.url}/identity`]
    const lines = await inProcess(
      `for (const url of ${JSON.stringify(urls)}) await post(url)
      controller.abort()
      console.log(String(wire.writesLeft))`,
    )
    expect(lines).toEqual([String(urls.length)])
  })
})
