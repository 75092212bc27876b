import { setTimeout as sleep } from 'node:timers/promises'
import { capacity } from 'certeza'
import { expect, it } from 'vitest'
import { onBothDatabases, times } from '../support/engine.ts'
import { OPERATOR, shop } from './carrier.ts'

const ORDERS = 8
const FATES = ['drop', 429, 500, 503, 'drop', 'lose', 422]

/** A refusal is what losing a race looks like; anything else is a fault. */
const unlessRefused = (request) =>
  request.catch((error) => {
    if (error.code !== 'conflict') throw error
  })

onBothDatabases('Effects under interference', (stage) => {
  it.each([
    ['nothing', {}],
    ['keys', { keys: true }],
    ['a lookup, behind a capacity', { lookup: true, capacity: capacity({ name: 'c', slots: 2 }) }],
  ])(
    'are each shipped once, and none is stranded, when the receiver offers %s',
    async (_, offer) => {
      const place = stage()
      const { carrier, engine, order, ship, start } = await shop(place, {
        ...offer,
        script: times(4 * ORDERS, (n) => FATES[n % FATES.length]),
      })
      await place.working({ workflows: [order], effects: [ship] })
      const { runs, effects } = engine

      // Checks at the carrier after reading the effect, as a careful person would.
      async function settle({ id, key, revision, recovery, decisions }) {
        const result = carrier.shipments.find((shipment) => shipment.key === key)
        const options = { ...OPERATOR, revision }
        if (recovery && decisions.length === 0) return effects.recover(id, options)
        if (result) return effects.confirm(id, { ...options, result })
        return effects.declareNotStarted(id, options)
      }

      async function see(n) {
        let id = await start(n)
        const meddling = ['pause', 'resume', 'cancel', 'pause', 'cancel', 'pause'].slice(n % 3)
        const nudge = async () => {
          const verb = meddling.shift()
          if (verb) await unlessRefused(runs[verb](id))
          const { status } = await runs.get(id)
          if (status === 'paused' && !verb) await unlessRefused(runs.resume(id))
          if (status === 'failed' || status === 'cancelled') id = (await runs.rerun(id)).id
          const { items } = await effects.list({ runId: id, unresolved: true })
          for (const doubt of items) await unlessRefused(settle(doubt))
          return status
        }
        // Not a poll, which would swallow errors.
        while ((await nudge()) !== 'completed') await sleep(20)
        return engine.result(id)
      }

      const results = await Promise.all(times(ORDERS, see))
      expect(results).toEqual(carrier.shipments.toSorted((a, b) => a.order - b.order))
      expect(await effects.stats()).toMatchObject([
        { confirmed: ORDERS, unresolved: 0, duplicates: 0 },
      ])
    },
  )
})
