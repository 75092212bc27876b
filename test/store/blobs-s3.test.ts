import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type RequestListener, request } from 'node:http'
import { buffer } from 'node:stream/consumers'
import { inspect } from 'node:util'
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest'
import { type Blobs, openBlobs } from '../../src/store/blobs/blobs.ts'
import { type S3Server, skipS3, startS3 } from '../support/s3.ts'

function blobsAt(location: string) {
  const store = openBlobs(location)
  onTestFinished(() => store.close())
  return store.forTenant('acme')
}

async function serve(listener: RequestListener) {
  const server = createServer(listener).listen(0, '127.0.0.1')
  await once(server, 'listening')
  const stop = () => server.close().closeAllConnections()
  onTestFinished(stop)
  return { url: `http://127.0.0.1:${server.address().port}`, stop }
}

/** Every call must fail for this cause. Returns all that a log could show of the errors. */
async function expectUnavailable(
  blobs: Blobs,
  cause: string,
  methods = ['put', 'get', 'stream', 'has', 'delete', 'list'],
) {
  const errors = await Promise.all(
    methods.map((method) => blobs[method](method === 'list' ? {} : 'k').catch((error) => error)),
  )
  for (const error of errors) {
    expect(error).toMatchObject({
      code: 'blobs_unavailable',
      message: expect.stringContaining(cause),
    })
  }
  return inspect(errors, { depth: 10 })
}

describe.skipIf(skipS3())('a real S3 server', () => {
  let s3: S3Server
  beforeAll(async () => {
    s3 = await startS3()
  })
  afterAll(() => s3?.stop())

  /** Passes a request on to the real server. */
  const forward: RequestListener = (incoming, outgoing) => {
    const { method, headers } = incoming
    incoming.pipe(
      request(s3.endpoint + incoming.url, { method, headers }, (reply) =>
        reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers)),
      ),
    )
  }

  test('a blob is a plain object under the prefix, with credentials from the environment', async () => {
    vi.stubEnv('AWS_ACCESS_KEY_ID', s3.accessKeyId)
    vi.stubEnv('AWS_SECRET_ACCESS_KEY', s3.secretAccessKey)
    vi.stubEnv('AWS_SESSION_TOKEN', undefined)
    onTestFinished(() => void vi.unstubAllEnvs())
    await blobsAt(`s3://blobs/env=Prod/v1?endpoint=${s3.endpoint}`).put('plain', { key: 'a/b' })
    const tenant = 't-acme-822b33ad87c148a0a20a5ba7cd5ebcaa68d36a18e7aad165554903f52ca82757'
    expect(await (await s3.fetch(`/blobs/env=Prod/v1/${tenant}/a.d/b.blob`)).text()).toBe('plain')
  })

  test('a wrong secret is named as the cause, and no credential is shown', async () => {
    const blobs = blobsAt(s3.location({ secret: 'mistyped' }))
    const shown = await expectUnavailable(blobs, 'refused the credentials')
    expect(shown).not.toMatch(new RegExp(`mistyped|${s3.accessKeyId}`))
  })

  test('a missing bucket is not a missing blob, is not created, and works once it exists', async () => {
    const blobs = blobsAt(s3.location({ path: 'later' }))
    await expectUnavailable(blobs, 'has no bucket "later"')
    expect((await s3.fetch('/later', { method: 'HEAD' })).status).toBe(404)

    await s3.fetch('/later', { method: 'PUT' })
    expect(await blobs.has('k')).toBe(false)

    await s3.fetch('/later', { method: 'DELETE' })
    await expectUnavailable(blobs, 'has no bucket "later"', ['get', 'has', 'delete', 'list'])
  })

  test('an upload that is cut, then throttled, is sent again whole', async () => {
    let puts = 0
    const { url } = await serve((incoming, outgoing) => {
      if (incoming.method !== 'PUT' || ++puts > 2) forward(incoming, outgoing)
      else if (puts === 1) incoming.once('data', () => incoming.socket.destroy())
      else outgoing.writeHead(503).end('<Error><Code>SlowDown</Code></Error>')
    })
    const blobs = blobsAt(s3.location({ via: url }))
    const bytes = randomBytes(8 * 2 ** 20)
    const { key } = await blobs.put(bytes)
    expect(puts).toBe(3)
    expect((await blobs.get(key)).equals(bytes)).toBe(true)
  })

  test('a server that goes down is blobs_unavailable, not a missing blob', async () => {
    const { url, stop } = await serve(forward)
    const blobs = blobsAt(s3.location({ via: url }))
    await blobs.put('x', { key: 'k' })
    stop()
    await expectUnavailable(blobs, 'could not be reached')
  })
})

describe('a stand-in for an S3 server that misbehaves', () => {
  /** It has an empty bucket, and answers about objects as `listener` does. */
  async function standIn(listener: RequestListener, settings = '') {
    const { url } = await serve((incoming, outgoing) =>
      incoming.url.includes('?')
        ? outgoing.end('<ListBucketResult><Name>blobs</Name></ListBucketResult>')
        : listener(incoming, outgoing),
    )
    return `s3://the-key:the-secret@blobs?endpoint=${url}${settings}`
  }

  test.each([
    [507, 'XMinioStorageFull', 'is full'],
    [403, 'QuotaExceeded', 'is full'],
    [403, 'InvalidAccessKeyId', 'refused the credentials'],
    [400, 'ExpiredToken', 'refused the credentials'],
    [403, 'RequestTimeTooSkewed', "Set this host's clock"],
    [301, 'PermanentRedirect', '?region='],
    [500, 'InternalError', 'is failing'],
  ])('%i %s is explained, without the credentials that it quotes', async (status, code, cause) => {
    const location = await standIn(({ headers }, outgoing) => {
      const message = `<Message>${headers.authorization}</Message>`
      outgoing.writeHead(status).end(`<Error><Code>${code}</Code>${message}</Error>`)
    })
    const shown = await expectUnavailable(blobsAt(location), cause, ['put', 'has'])
    expect(shown).not.toMatch(/the-key|the-secret/)
  })

  test.each([200, 404])('a web page that answers %i is not taken for a store', async (status) => {
    const { url } = await serve((_, outgoing) => outgoing.writeHead(status).end('<html><p>Hi'))
    await expectUnavailable(blobsAt(`s3://k:s@blobs?endpoint=${url}`), 'does not answer as S3 does')
  })

  test('silence times out: before the answer, in an upload and in a download', async () => {
    const location = await standIn(({ url }, outgoing) => {
      if (url.endsWith('half.blob')) outgoing.writeHead(200, { 'content-length': 9 }).write('half')
    }, '&timeout=1s')
    const blobs = blobsAt(location)
    const calls = [blobs.has('k'), blobs.put(Buffer.alloc(32 * 2 ** 20)), blobs.get('half')]
    await Promise.all(calls.map((call) => expect(call).rejects.toThrow('was silent for 1s')))
  })

  test('a download that is cut short fails, even if it is read only later', async () => {
    const cut = vi.fn()
    const location = await standIn((_, outgoing) => {
      outgoing.writeHead(200, { 'content-length': 9 }).write('half')
      cut.mockImplementation(() => once(outgoing.socket.end(), 'close'))
    })
    const stream = await blobsAt(location).stream('k')
    await cut()
    await expect(buffer(stream)).rejects.toMatchObject({ code: 'blobs_unavailable' })
  })

  test('destroying an unread stream, or closing the store, lets the connection go', async () => {
    let open = 0
    const store = openBlobs(
      await standIn(({ url }, outgoing) => {
        open++
        outgoing.on('close', () => open--)
        if (url.endsWith('half.blob')) outgoing.write('half')
      }),
    )
    const stream = await store.forTenant('acme').stream('half')
    stream.destroy()
    await expect.poll(() => open).toBe(0)

    const pending = store
      .forTenant('acme')
      .has('k')
      .catch((error) => error)
    await expect.poll(() => open).toBe(1)
    await store.close()
    expect(await pending).toMatchObject({ code: 'closed' })
    await expect.poll(() => open).toBe(0)
  })
})
