import { randomUUID } from 'node:crypto'
import { connect } from 'node:net'
import { createTransport } from 'nodemailer'
import { sendMail } from '../../dist/connectors/smtp.js'
import { journeys } from '../../dist/journeys/index.js'
import { startMailServer } from './mail-server.js'
import { serve } from './serve.js'

const WARM_UP = 2000
const CONNECTIONS = 10
const EVENTS_PER_REQUEST = 500
const HOTEL = { name: 'Mar', timeZone: 'Europe/Madrid', language: 'es', from: 'hola@mar.example' }

const addressOf = (n) => `guest${n}@example.com`

const booking = (n) => ({
  ...{ id: `event-${n}`, type: 'reservation.created', property: 'mar' },
  guest: { id: `G-${n}`, email: addressOf(n), firstName: 'José', language: 'es' },
  reservation: {
    id: `R-${n}`,
    status: 'confirmed',
    arrival: '2099-03-01',
    departure: '2099-03-04',
  },
})

/** Publishes the booking confirmation starter, and gives its mail as a sample guest gets it. */
async function setUp(call, tenant) {
  await call('PUT', `${tenant}/properties/mar`, HOTEL)
  const { items } = await call('GET', `${tenant}/properties/mar/starters`)
  const { journey } = items.find(({ id }) => id === 'booking-confirmation')
  await call('PUT', `${tenant}/journeys/confirm`, journey)
  await call('POST', `${tenant}/journeys/confirm/publish`, {})
  const step = journey.steps[0].id
  const { subject, text, html } = await call('POST', `${tenant}/journeys/confirm/preview`, { step })
  return { from: HOTEL.from, subject, text, html }
}

/** Sends to a range of guests, with as many in flight as a worker has. */
const inParallel = (send) => (from, count) => {
  let next = from
  return Promise.all(
    Array.from({ length: 100 }, async () => {
      while (next < from + count) await send(addressOf(next++))
    }),
  )
}

const SENDERS = {
  journeys:
    ({ call }) =>
    async (from, count) => {
      for (let at = from; at < from + count; at += EVENTS_PER_REQUEST) {
        const events = Array.from({ length: EVENTS_PER_REQUEST }, (_, n) => booking(at + n))
        await call('POST', 'group/events', events)
      }
    },
  sender({ url, mail }) {
    const context = () => ({ key: randomUUID(), abortSignal: new AbortController().signal })
    return inParallel((to) => sendMail({ url }, { ...mail, to }, context()))
  },
  nodemailer({ url, mail }) {
    const { hostname: host, port } = new URL(url)
    const transport = createTransport({
      ...{ host, port, pool: true, maxConnections: CONNECTIONS, maxMessages: Infinity },
      // Nagle's algorithm would hold each mail for 40 ms, and flatter the engine.
      getSocket(_, done) {
        const connection = connect({ host, port, noDelay: true }, () => done(null, { connection }))
      },
    })
    return inParallel((to) => transport.sendMail({ ...mail, to }))
  },
}

/** Mails a second at the receiver or, with `neighbour`, how another group's guest fares in the burst. */
export default async function measure(database, { sender, count, neighbour }) {
  const receiver = await startMailServer()
  const url = `${receiver.url}?maxConnections=${CONNECTIONS}`
  const { call, close } = await serve(database, [journeys({ smtpUrl: url })])
  const mail = await setUp(call, 'group')
  await setUp(call, 'other')
  if (sender !== 'journeys') await close()
  const send = SENDERS[sender]({ call, url, mail })
  await Promise.all([send(0, WARM_UP), receiver.until({ count: WARM_UP })])

  const began = performance.now()
  await send(WARM_UP, count)
  if (!neighbour) {
    await receiver.until({ count: WARM_UP + count })
    return count / ((performance.now() - began) / 1000)
  }
  const before = await receiver.until({ count: 0 })
  const askedAt = performance.now()
  await call('POST', 'other/events', booking('-other'))
  const { mails } = await receiver.until({ to: addressOf('-other') })
  const ms = performance.now() - askedAt
  await receiver.until({ count: WARM_UP + count + 1 })
  const burstMs = performance.now() - askedAt
  return { ms, burstMs, queued: WARM_UP + count - before.mails, overtook: mails - before.mails - 1 }
}
