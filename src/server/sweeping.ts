import { setTimeout as sleep } from 'node:timers/promises'
import { loggable } from './log.ts'
import type { Host } from './module.ts'

const EVERY_MS = 600_000
const MOST_AT_ONCE = 5000

/** Deletes expired sessions and idempotency keys, until the server closes. */
export async function sweepExpired({ database, log, closing }: Host): Promise<void> {
  while (await sleep(EVERY_MS, true, { signal: closing, ref: false }).catch(() => false)) {
    for (const table of ['sessions', 'idempotency_keys']) {
      let deleted: unknown[]
      do {
        deleted = await database
          .rows(
            `DELETE FROM certeza.${table} WHERE ctid = ANY (ARRAY(
               SELECT ctid FROM certeza.${table} WHERE expires_at <= certeza.now()
               LIMIT ${MOST_AT_ONCE} FOR UPDATE SKIP LOCKED)) RETURNING true`,
          )
          .catch((error: unknown) => {
            log.warn({ error: loggable(error), table }, 'sweep failed')
            return []
          })
      } while (deleted.length === MOST_AT_ONCE && !closing.aborted)
    }
  }
}
