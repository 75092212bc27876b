import { setTimeout as sleep } from 'node:timers/promises'
import { unlessTooLate } from './client.js'

const CARRIERS = ['keyed', 'keyed', 'searchable', 'searchable', 'plain']

/** The input of order `n`, and what its customer does afterwards. */
export function planOrder(n, random) {
  // In bursts, so that its line is long and both of its limits bind.
  const carrier = n % 2000 >= 100 && n % 2000 < 160 ? 'limited' : random.pick(CARRIERS)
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
  if (shape < 96) return { input }
  const part = (letter) => ({ ...input, parcel: `${n}${letter}`, carrier: random.pick(CARRIERS) })
  return { input: { parcel: `${n}`, parts: ['a', 'b', 'c'].map(part) } }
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
