import { expect, it } from 'vitest'
import { apiAt, inProject, node } from '../cli/command.ts'

it('the Express example takes, shows and cancels orders, and its API settles a doubt', async () => {
  const tsx = inProject('node_modules/tsx/dist/loader.mjs')
  const app = node(['--import', tsx, inProject('examples/order/app.js')], {
    PORT: '0',
    DATABASE_URL: undefined,
  })
  await app.printed('/sign-in#')
  const [, adminKey, url] = app.output.stdout.match(/once: (\S+)\nOrders: (\S+)\/orders/)
  const post = async (path, body = {}) => {
    const headers = { 'content-type': 'application/json' }
    return (await fetch(url + path, { method: 'POST', headers, body: JSON.stringify(body) })).status
  }
  const place = (id, address) =>
    post('/orders', { id, address, customer: `cus_${id}`, paymentMethod: 'pm_card_visa' })
  const until = (id, order) =>
    expect
      .poll(async () => (await fetch(`${url}/orders/${id}`)).json(), { timeout: 60_000 })
      .toMatchObject(order)

  expect([await place('A', 'High Street'), await post('/orders/A/cancel')]).toEqual([201, 202])
  expect(await place('B', 'Fog Lane')).toBe(201)
  expect([await place('B', 'Fog Lane'), await place('B', 'Low Street')]).toEqual([200, 409])
  expect([await post('/orders'), await post('/orders/C/cancel')]).toEqual([422, 404])
  await until('A', { status: 'cancelled' })

  await until('B', { waitingFor: [{ kind: 'effect', state: 'needs_person' }] })
  const api = apiAt(`${url}/certeza`, adminKey)
  const [doubt] = (await api('/effects?unresolved=true')).items
  await api(`/effects/${doubt.id}/confirm`, { result: { id: 'shp_1' } })
  await until('B', { status: 'completed', output: { shipment: 'shp_1' } })

  app.child.kill('SIGTERM')
  expect((await app.ended).code).toBe(0)
})
