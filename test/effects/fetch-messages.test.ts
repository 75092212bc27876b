import { brotliCompressSync, constants, deflateSync, gzipSync } from 'node:zlib'
import { describe, expect, test } from 'vitest'
import { NeverLeft } from '../../src/engine/effects/fetch.ts'
import { attempt, failure, inProcess, POST, serve, serveBytes } from './wire.ts'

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
