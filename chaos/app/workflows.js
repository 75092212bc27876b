// The application under test, as `certeza serve --workflows` loads it.
import { capacity, workflow } from 'certeza'
import { httpEffect } from 'certeza/connectors'
import { CAPACITY, TIMEOUT_MS, trueMs, VISIBLE_AFTER_MS } from '../terms.js'
import './sabotage.js'

const { CHAOS_CARRIERS: carriers, CHAOS_NAME: sender } = process.env

/** For the checks alone: the carriers treat every request alike. */
const headers = () => ({ sender, 'made-at': `${trueMs()}`, 'wall-clock': `${Date.now()}` })

const shipWith = (name, options) =>
  httpEffect({
    ...{ name, url: `${carriers}/${name}`, headers, timeout: TIMEOUT_MS },
    retry: { attempts: 4, delay: '300ms' },
    ...options,
  })

const keyed = { contract: { keyLifetime: '24h' } }

export const effects = {
  keyed: shipWith('keyed', keyed),
  limited: shipWith('limited', { ...keyed, capacity: capacity({ name: 'dock', ...CAPACITY }) }),
  searchable: shipWith('searchable', {
    contract: { visibleAfter: VISIBLE_AFTER_MS },
    lookup: { url: (_, { key }) => `${carriers}/searchable?key=${key}` },
  }),
  plain: shipWith('plain'),
}

/** No two quotes are equal, so the books show which result of this step a run went on with. */
async function askQuote(parcel, abortSignal) {
  const options = { headers: headers(), signal: abortSignal }
  return (await fetch(`${carriers}/quote?parcel=${parcel}`, options)).json()
}

export const order = workflow({ name: 'order' }, async (ctx, input) => {
  const { parcel, carrier, quoted, sleepMs, signals = 0, parts, undeliverable } = input
  if (parts) return Promise.all(parts.map((part) => ctx.child(part.parcel, order, part)))

  const retry = { attempts: 20, delay: '300ms' }
  const quote = quoted
    ? await ctx.step('quote', ({ abortSignal }) => askQuote(parcel, abortSignal), { retry })
    : null
  if (sleepMs) await ctx.sleep('pack', sleepMs)
  const heard = []
  while (heard.length < signals) heard.push((await ctx.waitForSignal('go')).payload)
  const { id } = await ctx.effect('ship', effects[carrier], { parcel, quote, undeliverable })
  return { shipment: id, heard }
})
