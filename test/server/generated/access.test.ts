import { Validator } from '@seriousme/openapi-schema-validator'
import { expect, it } from 'vitest'
import { modules } from '../../../src/cli/modules.ts'
import { routesOf } from '../../../src/server/routes/index.ts'
import { onBothDatabases } from '../../support/engine.ts'
import { IDS_IN_BODY, SHARED } from './seeds.ts'
import { openSite, placesIn } from './site.ts'

// The rules, written apart from the routes. A route that is opened to more callers must be added here.
const OPEN = [
  'GET /hooks/sources/{token}',
  'POST /hooks/sources/{token}',
  'GET /unsubscribe/{token}',
  'POST /unsubscribe/{token}',
  'POST /callbacks/twilio/{account}/{channel}',
  'DELETE /v1/session',
  'GET /healthz',
  'GET /openapi.json',
  'GET /readyz',
  'POST /v1/session',
]
const FOR_INGEST = [
  'POST /imports',
  'GET /imports/{id}',
  'GET /imports/{id}/errors',
  'GET /imports/{id}/errors.csv',
  'GET /imports/{id}/preview',
  'POST /imports/{id}/cancel',
  'POST /imports/{id}/start',
  'PUT /imports/{id}/settings',
  'POST /events',
  'POST /documents',
  'GET /documents/{id}',
  'GET /dossiers/{id}',
  'PUT /dossiers/{id}',
  'GET /runs/{id}',
  'GET /v1/session',
  'GET /v1/tenants',
  'POST /runs',
  'POST /runs/{id}/signals/{name}',
]
const POSTS_THAT_ONLY_READ = ['check', 'preview', 'simulate'].map(
  (word) => `POST /journeys/{id}/${word}`,
)
const ONLY_ADMINS =
  /^(\w+ \/(keys|subscriptions|workers)|(PUT|POST|DELETE) \/(channels|sources(?!.*refetch)|dossier-types|pipelines(?!\/trials)|properties)|DELETE \/(documents|dossiers))\b/

const ROLES = ['viewer', 'ingest', 'operator', 'admin']
const isRefusal = ({ status }) => status === 401 || status === 403
const namesOf = (operations) => operations.map(({ name }) => name).sort()

onBothDatabases('Every route', (stage) => {
  it('is described in valid OpenAPI 3.1, under an id of its own', async () => {
    const { url, operations } = await openSite(stage())
    const document = await (await fetch(`${url}/openapi.json`)).json()
    const validator = new Validator()
    expect(await validator.validate(document)).toEqual({ valid: true })
    expect(validator.version).toBe('3.1')
    expect(new Set(operations.map(({ operationId }) => operationId)).size).toBe(operations.length)
  })

  it("is in /openapi.json, unless it is the console's own", async () => {
    const { url, operations } = await openSite(stage())
    const { paths, components } = await (await fetch(`${url}/openapi.json`)).json()
    const hidden = operations.filter(({ path, method }) => !paths[path]?.[method.toLowerCase()])
    const internal = routesOf(modules()).filter((route) => route.internal)
    expect(hidden.map(({ operationId }) => operationId).sort()).toEqual(
      internal.map(({ id }) => id).sort(),
    )
    expect(namesOf(hidden)).toContain('GET /overview')
    expect(components.schemas).not.toHaveProperty('EffectSchema')
  })

  it('needs a live key, unless it is one of the few that are open', async () => {
    const { operations, requestFor, send, api } = await openSite(stage())
    const { id, secret } = await api.ok('POST', '/keys', { name: 'gone', role: 'admin' })
    await api.ok('DELETE', `/keys/${id}`)
    const closed = operations.filter(({ name }) => !OPEN.includes(name))
    expect(namesOf(operations.filter(({ security }) => security.length === 0))).toEqual(
      OPEN.toSorted(),
    )
    for (const operation of closed) {
      for (const key of [null, 'cz_unknown', secret]) {
        const { status, body } = await send(requestFor(operation, { key }))
        expect.soft([status, body.code], operation.name).toEqual([401, 'unauthorized'])
      }
    }
  })

  it('admits the roles that it says, and no more than the rules allow', async () => {
    const { operations, requestFor, send, withRole } = await openSite(stage())
    const keyed = operations.filter(({ security }) => security.length > 0)
    const admitted = {}
    for (const role of ROLES) {
      const { key } = await withRole(role)
      admitted[role] = []
      for (const operation of keyed) {
        const passed = !isRefusal(await send(requestFor(operation, { key })))
        if (passed) admitted[role].push(operation.name)
        if (operation.isTenants)
          expect
            .soft(passed, `${role}: ${operation.name}`)
            .toBe(operation['x-roles'].includes(role))
      }
    }
    const { viewer, ingest, operator, admin } = admitted
    expect.soft(ingest.sort()).toEqual(FOR_INGEST.toSorted())
    expect
      .soft(viewer.filter((name) => !name.startsWith('GET ')).sort())
      .toEqual(POSTS_THAT_ONLY_READ)
    expect.soft([...viewer, ...ingest].filter((name) => !operator.includes(name))).toEqual([])
    expect.soft(operator.filter((name) => ONLY_ADMINS.test(name))).toEqual([])
    expect(admin.sort()).toEqual(namesOf(keyed))
  })

  it("refuses another tenant's key, and neither shows nor changes another tenant's things", async () => {
    const { operations, requestFor, send, withRole, seed } = await openSite(stage())
    await seed('rival')
    const { key } = await withRole('admin', 'acme')
    const tenants = operations.filter(({ isTenants }) => isTenants)
    const owned = ({ local }) => placesIn(local).some((place) => !SHARED.includes(place))
    const byId = tenants.filter((one) => owned(one) || IDS_IN_BODY.includes(one.name))
    const reads = tenants.filter(({ method }) => method === 'GET')
    const read = async (some, tenant) => {
      const replies = await Promise.all(some.map((one) => send(requestFor(one, { tenant }))))
      return Object.fromEntries(some.map(({ name }, at) => [name, replies[at].body]))
    }
    const before = await read(reads.filter(owned), 'rival')

    for (const operation of tenants) {
      const { status } = await send(requestFor(operation, { tenant: 'rival', key }))
      expect.soft(status, `${operation.name} under the other's path`).toBe(403)
    }
    const lists = reads.filter((one) => !owned(one))
    const theirIds = JSON.stringify(before).match(/[\da-f]{8}-[\da-f-]{27}/g)
    for (const [name, shown] of Object.entries(await read(lists, 'acme'))) {
      expect
        .soft(JSON.stringify(shown), name)
        .not.toMatch(new RegExp([...theirIds, 'rival', '"sample"'].join('|')))
    }
    // Last, since a PUT makes a thing of one's own under the same name.
    const puts = byId.filter(({ method }) => method === 'PUT')
    for (const operation of byId.filter((one) => !puts.includes(one))) {
      const { status, body } = await send(requestFor(operation, { key }))
      expect.soft(status, `${operation.name} with the other's id: ${body.detail}`).toBe(404)
    }
    for (const operation of puts) await send(requestFor(operation, { key }))
    expect(await read(reads.filter(owned), 'rival')).toEqual(before)

    // The same requests reach something for its owner, so each 404 was for the tenant alone.
    const rank = ({ method, path }) => (method === 'DELETE' ? 1000 - path.length : 0)
    for (const operation of byId.toSorted((a, b) => rank(a) - rank(b))) {
      const { status, body } = await send(requestFor(operation, { tenant: 'rival' }))
      expect
        .soft(status < 300 || status === 409, `${operation.name} for its owner: ${body.detail}`)
        .toBe(true)
    }
  })
})
