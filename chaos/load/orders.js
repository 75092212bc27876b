import { setTimeout as sleep } from 'node:timers/promises'
import { unlessTooLate } from './client.js'

const CARRIERS = ['keyed', 'keyed', 'searchable', 'searchable', 'plain']

/** The input of order `n`, and what its customer does afterwards. */
export function planOrder(n, random) {
  // In bursts, so that its line is long and both of its limits bind.
  const carrier = n % 1000 >= 10 && n % 1000 < 60 ? 'limited' : random.pick(CARRIERS)
  const input = { parcel: `${n}`, carrier, quoted: random.chance(0.2) }
  const shape = random.between(0, 100)
  if (shape < 6) return { input: { ...input, sleepMs: random.int(200, 4000) } }
  if (shape < 9) return { input: { ...input, signals: 2 }, signals: ['first', 'second'] }
  if (shape < 9.3) return { input: { ...input, signals: 2 }, signals: ['first'] }
  if (shape < 10) return { input: { ...input, undeliverable: true } }
  if (shape < 11.5) {
    const sleepMs = random.int(200, 1000)
    return { input: { ...input, sleepMs }, cancelAfterMs: sleepMs + random.int(-200, 200) }
  }
  if (shape < 90) return { input }
  const part = (_, index) => ({
    parcel: `${n}-${index}`,
    carrier: random.pick(CARRIERS),
    quoted: random.chance(0.2),
  })
  return { input: { parcel: `${n}`, parts: Array.from({ length: random.int(2, 60) }, part) } }
}

/** How many shipments it should come to, if all goes well. */
export function parcelsOf({ input, signals = [], cancelAfterMs }) {
  if (input.undeliverable || cancelAfterMs !== undefined || signals.length < input.signals) return 0
  return input.parts?.length ?? 1
}

/** Writes in `order` what has been acknowledged. */
export async function placeOrder({ call }, order) {
  const { tenant, input, signals = [], cancelAfterMs } = order
  order.runId = (await call('POST', `${tenant}/runs`, { workflow: 'order', input })).id
  const run = `${tenant}/runs/${order.runId}`
  for (const payload of signals) await call('POST', `${run}/signals/go`, payload)
  if (cancelAfterMs === undefined) return
  await sleep(cancelAfterMs)
  order.cancelled = (await unlessTooLate(call('POST', `${run}/cancel`, {}))) !== undefined
}
