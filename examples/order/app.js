// The flow in order.ts inside an Express app, with the console and the API under /certeza:
//   npx tsx examples/order/app.js
// It reads PORT, and DATABASE_URL for a PostgreSQL. docs/your-app.md walks through it.
import { once } from 'node:events'
import { CertezaError, createEngine } from 'certeza'
import { createServer } from 'certeza/server'
import express from 'express'
import { orderFlow } from './order.ts'
import { startCarrier } from './stand-ins/carrier.ts'
import { SECRET_KEY, startStripe } from './stand-ins/stripe.ts'

// Put your own providers here. These two live in this process, so a restart empties their books.
const [stripe, carrier] = await Promise.all([startStripe(), startCarrier()])
const { order, effects } = orderFlow({
  stripe: { secretKey: SECRET_KEY, baseUrl: stripe.url },
  carrierUrl: carrier.url,
})

const database = process.env.DATABASE_URL ?? { folder: '.certeza' }
const engine = await createEngine({ database, workflows: [order], effects })
const certeza = await createServer({ engine })
await engine.work()

const sql = (text, values) => engine.transaction((transaction) => transaction.query(text, values))
await sql('CREATE TABLE IF NOT EXISTS orders (id text PRIMARY KEY, address text)')

const app = express()
app.use('/certeza', certeza.listener)
app.use(express.json())

app.post('/orders', async (request, response) => {
  const { id, customer, paymentMethod, address } = request.body ?? {}
  if (![id, customer, paymentMethod, address].every((field) => typeof field === 'string')) {
    return response.status(422).json({ error: 'Give id, customer, paymentMethod and address' })
  }
  const input = { id, customer, paymentMethod, address, cents: 2500, holdFor: '10s' }
  // The row and the run are committed together or not at all. The key makes a repeat harmless.
  const created = await engine.transaction(async (transaction) => {
    const { created } = await engine.start(order, input, { key: id, transaction })
    if (created) await transaction.query('INSERT INTO orders VALUES ($1, $2)', [id, address])
    return created
  })
  return response.status(created ? 201 : 200).json({ id })
})

// By key and not by a stored run id, so that a rerun is found too.
app.param('id', async (_request, response, next, key) => {
  const { items } = await engine.runs.list({ workflow: order.name, key })
  if (items.length === 0) return response.status(404).json({ error: 'No such order' })
  response.locals.runId = items[0].id
  return next()
})

app.get('/orders/:id', async (_request, response) => {
  const { status, waitingFor, output, error } = await engine.runs.get(response.locals.runId)
  response.json({ status, waitingFor, output, error: error?.message })
})

app.post('/orders/:id/cancel', async (_request, response) => {
  await engine.runs.cancel(response.locals.runId, { by: 'customer' })
  response.status(202).end()
})

const STATUSES = { conflict: 409, invalid_option: 422, database_unavailable: 503 }
app.use((error, _request, response, next) => {
  const status = error instanceof CertezaError && STATUSES[error.code]
  return status ? response.status(status).json({ error: error.code }) : next(error)
})

const listening = app.listen(Number(process.env.PORT ?? 3000), '127.0.0.1')
await once(listening, 'listening')

// Without this, a restart is a crash: safe, but its runs wait 15 s, and a send becomes a doubt.
for (const signal of ['SIGTERM', 'SIGINT']) {
  process.once(signal, async () => {
    listening.close()
    await certeza.close()
    await engine.close()
    process.exit()
  })
}

const url = `http://127.0.0.1:${listening.address().port}`
if (certeza.newAdminKey) console.log(`Admin key, shown only once: ${certeza.newAdminKey}`)
console.log(`Orders: ${url}/orders\nConsole: ${await certeza.signInLink(`${url}/certeza`)}`)
