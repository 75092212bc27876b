import { randomUUID } from 'node:crypto'
import { text } from 'node:stream/consumers'
import { listen } from '../support/listen.ts'
import { day } from './support.ts'

export const CLIENT = { id: 'ACME-SP-CERTEZA', secret: 'the-client-secret-of-apaleo' }

/** A stand-in for Apaleo's token and reservation endpoints, and its webhooks. */
export async function openApaleo() {
  const reservations = new Map()
  const tokens = new Set()
  const state = { fetches: 0, tokensIssued: 0, before: async () => undefined }
  const url = await listen(async (request, response) => {
    const reply = (status, body = {}) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body))
    const { authorization = '' } = request.headers
    if (request.url === '/connect/token') {
      const grant = new URLSearchParams(await text(request)).get('grant_type')
      if (grant !== 'client_credentials') return reply(400, { error: 'unsupported_grant_type' })
      if (authorization !== `Basic ${btoa(`${CLIENT.id}:${CLIENT.secret}`)}`) {
        return reply(400, { error: 'invalid_client' })
      }
      const token = `token-${++state.tokensIssued}`
      tokens.add(`Bearer ${token}`)
      return reply(200, { access_token: token, expires_in: 3600, token_type: 'Bearer' })
    }
    if (!tokens.has(authorization)) return reply(401)
    state.fetches++
    const found = reservations.get(request.url.replace('/booking/v1/reservations/', ''))
    const status = await state.before()
    return status ? reply(status) : reply(found ? 200 : 404, found)
  })
  return {
    state,
    request: {
      url: `${url}/booking/v1/reservations/{id}`,
      tokenUrl: `${url}/connect/token`,
      clientId: CLIENT.id,
    },
    revokeTokens: () => tokens.clear(),
    /** Changes a reservation, and gives the webhook that tells of it. */
    change(type, id, changes = {}) {
      const reservation = { ...booked(id), ...reservations.get(id), ...changes }
      reservations.set(id, reservation)
      return {
        ...{ topic: 'Reservation', type, id: randomUUID(), accountId: 'ACME' },
        ...{ propertyId: reservation.property.id, timestamp: Date.now(), data: { entityId: id } },
      }
    },
  }
}

export const healthCheck = () => ({
  ...{ id: randomUUID(), topic: 'system', type: 'healthcheck', accountId: 'ACME' },
  ...{ propertyIds: [], timestamp: Date.now() },
})

export const notify = (url, body) =>
  fetch(url, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(body),
  })

const booked = (id) => ({
  id,
  status: 'Confirmed',
  property: { id: 'PMI' },
  unitGroup: { name: 'Doble' },
  totalGrossAmount: { amount: 412.5, currency: 'EUR' },
  arrival: `${day(0)}T15:00:00+01:00`,
  departure: `${day(3)}T11:00:00+01:00`,
  created: new Date().toISOString(),
  adults: 2,
  childrenAges: [6],
  channelCode: 'Direct',
  primaryGuest: {
    firstName: 'Ana',
    lastName: 'Ruiz',
    email: 'ana@example.com',
    preferredLanguage: 'es',
  },
})
