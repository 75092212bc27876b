import { resolve } from 'node:path'
import { inspect } from 'node:util'
import { beforeEach, expect, test, vi } from 'vitest'
import { openBlobs } from '../../src/store/blobs/blobs.ts'
import { parseLocation } from '../../src/store/blobs/location.ts'

beforeEach(() => {
  for (const name of Object.keys(process.env)) {
    if (name.startsWith('AWS_')) vi.stubEnv(name, undefined)
  }
  return () => vi.unstubAllEnvs()
})

test('without a location, every call says how to give one', async () => {
  const store = openBlobs(undefined)
  const blobs = store.forTenant('acme')
  for (const method of ['put', 'get', 'stream', 'has', 'delete', 'list']) {
    await expect(blobs[method](method === 'list' ? {} : 'k')).rejects.toMatchObject({
      name: 'CertezaError',
      message: expect.stringContaining('Pass `blobs` to createEngine'),
    })
  }
  await store.close()
})

test('a relative folder is fixed when the store is opened', () => {
  expect(parseLocation('data/blobs')).toEqual({ folder: resolve('data/blobs') })
})

test.each([
  ['files?region=eu-west-1', 'https://files.s3.eu-west-1.amazonaws.com/', ''],
  ['my.files/a/b/', 'https://s3.us-east-1.amazonaws.com/my.files/', 'a/b/'],
  ['files/a?endpoint=http://127.0.0.1:9000/s3/', 'http://127.0.0.1:9000/s3/files/', 'a/'],
])('s3://%s is the bucket at %s', (rest, url, prefix) => {
  expect(parseLocation(`s3://key:secret@${rest}`)).toMatchObject({ url, prefix })
})

test('the URL wins over the environment, which fills in the rest', () => {
  vi.stubEnv('AWS_ACCESS_KEY_ID', 'env-key')
  vi.stubEnv('AWS_SECRET_ACCESS_KEY', 'env-secret\n')
  vi.stubEnv('AWS_SESSION_TOKEN', 'env-token')
  vi.stubEnv('AWS_REGION', 'mx-central-1')
  vi.stubEnv('AWS_ENDPOINT_URL', 'http://127.0.0.1:1')
  expect(parseLocation('s3://files')).toMatchObject({
    url: 'http://127.0.0.1:1/files/',
    region: 'mx-central-1',
    credentials: {
      accessKeyId: 'env-key',
      secretAccessKey: 'env-secret',
      sessionToken: 'env-token',
    },
  })
  const own = parseLocation('s3://key:a%2Fb+c@files?region=auto&endpoint=http://127.0.0.1:2')
  expect(own).toMatchObject({ url: 'http://127.0.0.1:2/files/', region: 'auto' })
  expect(own.credentials).toEqual({ accessKeyId: 'key', secretAccessKey: 'a/b+c' })
})

test.each([
  ['', 'text of 1 to 4096 characters'],
  [{ secret: 'hush' }, 'is not text'],
  ['https://key:hush@files', 'does not begin with s3://'],
  ['"s3://key:hush@files"', 'does not begin with s3://'],
  ['s3:/key:hush@files', 'does not begin with s3://'],
  ['s3://key:hush/hush@files', 'percent-encode'],
  ['s3://key:/hush@files', 'percent-encode'],
  ['s3://key:#hush@files', 'percent-encode'],
  ['s3://key:?hush@files', 'takes only endpoint, region, timeout'],
  ['s3://key:hush@127.0.0.1:9000/files', 'the server goes in ?endpoint='],
  ['s3://key:hush@files/a b', 'needs a prefix'],
  ['s3://key:hush@files?endpont=http://127.0.0.1', 'Did you mean "endpoint"?'],
  ['s3://key:hush@files?endpoint=127.0.0.1:9000', 'needs an endpoint'],
  ['s3://key:hush@files?endpoint=', 'needs an endpoint'],
  ['s3://files?endpoint=http://key:hush@127.0.0.1', 'with no credentials'],
  ['s3://key:hush@files?region=a&region=b', 'gives region twice'],
  ['s3://key:hush@files?region=a/b', 'needs a region'],
  ['s3://key:hush@files?timeout=30', 'not a duration'],
  ['s3://key:hush%0A@files', 'line break'],
  ['s3://hush@files', 'lacks an access key or its secret'],
  ['s3://files', 'Set AWS_ACCESS_KEY_ID'],
])('%j is refused at once, without showing its secret', async (location, text) => {
  const error = await (async () => openBlobs(location))().catch((thrown) => thrown)
  expect(error).toMatchObject({ code: 'invalid_option', message: expect.stringContaining(text) })
  expect(inspect(error)).not.toContain('hush')
})
