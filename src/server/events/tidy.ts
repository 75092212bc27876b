import { setTimeout as sleep } from 'node:timers/promises'
import { loggable } from '../log.ts'
import type { Host } from '../module.ts'

const EVERY_MS = 600_000
const MOST_AT_ONCE = 5000

// Table by table, what is no longer wanted. Deliveries that still wait go too, or a receiver that
// is never mended would fill the disk.
const STALE = {
  deliveries: `created_at <= certeza.now() - interval '14 days' AND status <> 'sending'`,
  stream_listeners: 'expires_at <= statement_timestamp()',
  stream_inbox: 'process NOT IN (SELECT process FROM certeza.stream_listeners)',
}

/** Deletes old deliveries, and what the streams of dead processes left, until the server closes. */
export async function tidy(host: Host): Promise<void> {
  while (await sleep(EVERY_MS, true, { signal: host.closing, ref: false }).catch(() => false)) {
    await tidyOnce(host).catch((error: unknown) => {
      host.log.warn({ error: loggable(error) }, 'sweep failed')
    })
  }
}

export async function tidyOnce({
  database,
  closing,
}: Pick<Host, 'database' | 'closing'>): Promise<void> {
  for (const [table, stale] of Object.entries(STALE)) {
    let deleted: unknown[]
    do {
      deleted = await database.rows(
        `DELETE FROM certeza.${table} WHERE ctid = ANY (ARRAY(
           SELECT ctid FROM certeza.${table} WHERE ${stale} LIMIT ${MOST_AT_ONCE} FOR UPDATE SKIP LOCKED))
         RETURNING true`,
      )
    } while (deleted.length === MOST_AT_ONCE && !closing.aborted)
  }
}
