import { createServer } from 'certeza/server'
import { expect, it } from 'vitest'
import { onBothDatabases, times } from '../support/engine.ts'
import { ADMIN_KEY, serve } from '../support/server.ts'
import { dump, echo, exchange, passTime } from './support.ts'

const RUNS = '/v1/tenants/acme/runs'

onBothDatabases('Access', (stage) => {
  async function open(options?) {
    const { open } = stage()
    const served = await serve(await open({ workflows: [echo] }), options)
    const call = (method, path, headers, body?) =>
      exchange(served.url, { method, path, headers, body: JSON.stringify(body) })
    const signIn = (proof, headers = {}) => call('POST', '/v1/session', headers, proof)
    const cookieFor = async (proof) => (await signIn(proof)).headers['set-cookie'][0].split(';')[0]
    const linkToken = async () => new URL(await served.server.signInLink()).hash.slice(1)
    return { ...served, call, signIn, cookieFor, linkToken, openEngine: open }
  }

  it('stores no key, cookie or link in the clear, and shows a secret once', async () => {
    const { api, database, cookieFor, linkToken } = await open()
    const { secret, id } = await api.ok(
      'POST',
      '/keys',
      { name: 'desk', role: 'viewer' },
      { 'idempotency-key': 'k' },
    )
    const secrets = [
      secret,
      ADMIN_KEY,
      (await cookieFor({ key: secret })).split('=')[1],
      await linkToken(),
    ]
    const stored = await dump(database)
    expect(stored).toContain(id)
    for (const one of secrets) expect(stored).not.toContain(one)
    expect(JSON.stringify(await api.ok('GET', '/keys'))).not.toContain(secret)
  })

  it('ends with a revoked key at once, on every server, for its sessions too', async () => {
    const { api, call, cookieFor, openEngine } = await open()
    const second = await serve(await openEngine())
    const { id, secret } = await api.ok('POST', '/keys', { name: 'desk', role: 'viewer' })
    const cookie = await cookieFor({ key: secret })
    const statuses = async () => [
      (await second.as(secret).send('GET', '/runs')).status,
      (await call('GET', RUNS, { cookie })).status,
    ]
    expect(await statuses()).toEqual([200, 200])
    await api.ok('DELETE', `/keys/${id}`)
    expect(await statuses()).toEqual([401, 401])
  })

  it('makes an admin key at the first start that succeeds, which a given one replaces', async () => {
    const { open } = stage()
    const broken = { name: 'broken', open: () => Promise.reject(new Error('no start')) }
    await expect(createServer({ engine: await open(), modules: [broken] })).rejects.toThrow(
      'no start',
    )
    const { newAdminKey } = (await serve(await open(), { adminKey: undefined })).server
    const second = await serve(await open(), { adminKey: undefined })
    expect(second.server.newAdminKey).toBeUndefined()
    expect((await second.as(newAdminKey).send('GET', '/runs')).status).toBe(200)
    for (const adminKey of [ADMIN_KEY, null]) {
      expect(
        (await (await serve(await open(), { adminKey })).as(newAdminKey).send('GET', '/runs'))
          .status,
      ).toBe(401)
    }
  })

  it("gives a cookie that scripts cannot read, with its key's role and tenant, until sign-out", async () => {
    const { withRole, signIn, call } = await open({ publicUrl: 'https://ops.example/certeza' })
    const { headers, body } = await signIn({ key: (await withRole('viewer')).key })
    expect(body).toMatchObject({ name: 'viewer key', role: 'viewer', tenant: 'acme' })
    const [cookie, ...attributes] = headers['set-cookie'][0].split('; ')
    expect(attributes).toEqual(
      expect.arrayContaining(['HttpOnly', 'SameSite=Strict', 'Secure', 'Path=/certeza']),
    )
    expect((await call('GET', '/v1/tenants', { cookie })).body.items).toEqual([{ name: 'acme' }])
    expect((await call('POST', RUNS, { cookie }, { workflow: 'echo' })).status).toBe(403)
    expect((await call('GET', '/v1/tenants/rival/runs', { cookie })).status).toBe(403)
    await call('DELETE', '/v1/session', { cookie })
    expect((await call('GET', RUNS, { cookie })).status).toBe(401)
  })

  it('lets a link be used once, and only as a link', async () => {
    const { signIn, linkToken, call, as } = await open()
    const token = await linkToken()
    expect((await call('GET', RUNS, { cookie: `certeza_session=${token}` })).status).toBe(401)
    expect((await as(token).send('GET', '/runs')).status).toBe(401)
    const replies = await Promise.all(times(5, () => signIn({ token })))
    expect(replies.map(({ status }) => status).sort()).toEqual([201, 401, 401, 401, 401])
  })

  it('ends a link after an hour and a session after a week', async () => {
    const { signIn, linkToken, call, cookieFor, database } = await open()
    const [token, cookie] = [await linkToken(), await cookieFor({ key: ADMIN_KEY })]
    await passTime(database, '61 minutes')
    expect([
      (await signIn({ token })).status,
      (await call('GET', RUNS, { cookie })).status,
    ]).toEqual([401, 200])
    await passTime(database, '169 hours')
    expect((await call('GET', RUNS, { cookie })).status).toBe(401)
  })

  it("lets no other site's page use a cookie, sign in or sign out", async () => {
    const { api, url, call, signIn, cookieFor } = await open()
    const cookie = await cookieFor({ key: ADMIN_KEY })
    const foreign = [
      { 'sec-fetch-site': 'cross-site', origin: 'https://other.example' },
      { 'sec-fetch-site': 'same-site' },
      { origin: 'http://127.0.0.1:1' },
      { origin: 'null' },
    ]
    for (const from of foreign) {
      const replies = [
        await call('POST', RUNS, { cookie, ...from }, { workflow: 'echo' }),
        await call('GET', RUNS, { cookie, ...from }),
        await call('DELETE', '/v1/session', { cookie, ...from }),
        await signIn({ key: ADMIN_KEY }, from),
      ]
      expect(replies.map(({ status }) => status)).toEqual([403, 403, 403, 403])
      expect(
        (await call('OPTIONS', RUNS, from)).headers['access-control-allow-origin'],
      ).toBeUndefined()
    }
    expect(
      (await call('POST', RUNS, { cookie, 'content-type': 'text/plain' }, { workflow: 'echo' }))
        .status,
    ).toBe(415)
    expect((await api.ok('GET', '/runs')).items).toEqual([])
    for (const from of [{ origin: url }, { 'sec-fetch-site': 'same-origin' }]) {
      expect((await call('POST', RUNS, { cookie, ...from }, { workflow: 'echo' })).status).toBe(201)
    }
  })

  it('opens stored credentials through a change of secret, and says when it cannot', async () => {
    const { open } = stage()
    const [old, current] = ['the-secret-of-last-year', 'the-secret-of-this-year']
    async function secretsWith(secret) {
      let lent
      const borrow = ({ secrets }) => {
        lent = secrets
        return {}
      }
      await serve(await open(), { secret, modules: [{ name: 'borrower', open: borrow }] })
      return lent
    }
    const withNone = (await secretsWith(undefined)).seal('first')
    const withOld = (await secretsWith(old)).seal('second')
    const both = await secretsWith([current, old])
    expect([both.unseal(withNone), both.unseal(withOld)]).toEqual(['first', 'second'])
    const after = await secretsWith(current)
    expect(after.unseal(both.seal('third'))).toBe('third')
    expect(() => after.unseal(withOld)).toThrow('CERTEZA_SECRET')
  })
})
