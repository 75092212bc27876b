// Ships three orders through a carrier that loses two replies, and ships none twice.
// Run it with `npx tsx examples/shipments/main.ts`. A copy needs "type": "module" in package.json.
import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { createEngine, type EffectInfo, workflow } from 'certeza'
import { httpEffect } from 'certeza/connectors'
import { type Order, type Shipment, startCarrier } from './carrier.ts'

const carrier = await startCarrier()

// The one write that must not happen twice. This carrier offers no way to check, so a lost reply
// goes to a person. With a better one, declare what it documents and Certeza settles it alone:
//   contract: { keyLifetime: '24h' }                   replays with the same Idempotency-Key
//   contract: { visibleAfter: '30s' }, lookup: { url } asks the carrier before it sends again
const createShipment = httpEffect<Order, Shipment>({
  name: 'carrier.create-shipment',
  url: carrier.url,
})

const ship = workflow({ name: 'ship' }, (ctx, order: Order) =>
  ctx.effect('create-shipment', createShipment, order),
)

// In production, `database` is a postgres:// URL or a folder that you keep.
const folder = await mkdtemp(join(tmpdir(), 'shipments-'))
const engine = await createEngine({
  database: { folder },
  workflows: [ship],
  effects: [createShipment],
})

/** What a person does with a doubt: check with the carrier, then tell the engine. */
async function settle(doubt: EffectInfo): Promise<void> {
  const { order } = doubt.input as Order
  console.log(`Order ${order} is in doubt. ${doubt.pending?.message}`)
  const found = carrier.shipments.find((shipment) => shipment.order === order)
  if (found) {
    console.log('  The carrier has it: confirm.')
    await engine.effects.confirm(doubt.id, { by: 'operator', result: found })
  } else {
    console.log('  The carrier does not have it: declare it not started, and it is sent again.')
    await engine.effects.declareNotStarted(doubt.id, { by: 'operator', note: 'Not in its books' })
  }
}

try {
  await engine.work()
  for (const order of ['A', 'B', 'C']) {
    const { id } = await engine.start(ship, { order }, { key: order })
    // A run in doubt waits for as long as it takes. Here the person looks ten times a second.
    while (['queued', 'running', 'waiting'].includes((await engine.runs.get(id)).status)) {
      const { items } = await engine.effects.list({ state: 'needs_person' })
      for (const doubt of items) await settle(doubt)
      await sleep(100)
    }
    console.log(`Order ${order} is shipment ${(await engine.result(id)).id}.`)
  }
  console.log(`The carrier made ${carrier.shipments.length} shipments.`)
} finally {
  await engine.close()
  carrier.close()
  await rm(folder, { recursive: true })
}
