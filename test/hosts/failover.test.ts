import { expect, it } from 'vitest'
import { hasPostgresPrograms } from '../support/cluster.js'
import { describeIf, times } from '../support/engine.ts'
import { hasPgBouncer, startPgBouncer } from '../support/pgbouncer.ts'
import { openWitness, spawnWorker } from '../support/processes.ts'
import { apiHost, ORDERS, replicatedPair, SOON, shipped } from './support.ts'

const SHOPS = 10
const ORDERS_EACH = 30

describeIf(
  hasPostgresPrograms && hasPgBouncer,
  "PostgreSQL's programs and PgBouncer",
  'A failover',
  () => {
    it('under load loses nothing acknowledged, repeats no shipment and needs no restart', {
      timeout: 300_000,
    }, async () => {
      const { primary, standby, promote } = await replicatedPair()
      const pooler = await startPgBouncer(primary.url, 10)
      let died
      // The primary dies while the carrier is making this shipment.
      const witness = await openWitness(() => {
        if (witness.reports.length === 60) died = primary.kill()
        return died
      })
      const { api, child } = await apiHost({ CERTEZA_DATABASE: pooler.url }, '--no-worker')
      const workers = times(2, () =>
        spawnWorker(ORDERS, { database: pooler.url, lease: '10s', witness }),
      )
      await Promise.all(workers.map(({ ready }) => ready))

      async function post(path, body, key) {
        let reply
        const send = async () => {
          reply = await api.send('POST', path, body, { 'idempotency-key': key })
          return reply.status
        }
        await expect.poll(send, SOON).not.toBe(503)
        expect(reply.status, reply.body.detail).toBeLessThan(300)
        return reply.body
      }
      const acknowledged = new Map()
      const load = Promise.all(
        times(SHOPS, async (shop) => {
          for (const id of times(ORDERS_EACH, (number) => `${shop}-${number}`)) {
            const run = await post('/runs', { workflow: 'order', input: { id, approve: true } }, id)
            await post(`/runs/${run.id}/signals/approved`, true, `approve ${id}`)
            acknowledged.set(run.id, id)
            // Never far ahead of the carrier, so that orders are still coming in at the failover.
            await expect
              .poll(() => acknowledged.size - witness.reports.length, SOON)
              .toBeLessThan(100)
          }
        }),
      )

      await witness.until('shipped', 60)
      await died
      expect(acknowledged.size).toBeLessThan(SHOPS * ORDERS_EACH)
      pooler.pointAt(standby.url)
      for (const { stderr } of workers)
        await expect.poll(stderr, SOON).toContain('URL of the primary')
      await promote()
      await load

      const list = async (query) => (await api.ok('GET', `${query}&limit=1000`)).items
      const ids = (runs) => runs.map(({ id }) => id).sort()
      expect(ids(await list('/runs?workflow=order'))).toEqual([...acknowledged.keys()].sort())
      // If the outage outlasts a lease, an attempt that was written may be left in doubt.
      async function settleDoubts() {
        for (const { id, runId } of await list('/effects?unresolved=true')) {
          const wasMade = shipped(witness).includes(acknowledged.get(runId))
          await api.send(
            'POST',
            `/effects/${id}/${wasMade ? 'confirm' : 'declare-not-started'}`,
            {},
          )
        }
        return (await list('/runs?status=completed')).length
      }
      await expect.poll(settleDoubts, { ...SOON, interval: 500 }).toBe(SHOPS * ORDERS_EACH)
      expect(shipped(witness)).toEqual([...acknowledged.values()].sort())
      expect(child.exitCode).toBeNull()
      for (const worker of workers) expect(await worker.stop()).toEqual({ code: 0, signal: null })
    })
  },
)
