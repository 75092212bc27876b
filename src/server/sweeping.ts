import { setTimeout as sleep } from 'node:timers/promises'
import type { Database } from '../store/database.ts'
import { loggable } from './log.ts'
import type { Host, Module } from './module.ts'

const EVERY_MS = 600_000
const MOST_AT_ONCE = 5000

/** Deletes the modules' stale rows now and then, until the server closes. */
export async function keepSweeping(host: Host, modules: readonly Module[]): Promise<void> {
  const { database, log, closing } = host
  while (await sleep(EVERY_MS, true, { signal: closing, ref: false }).catch(() => false)) {
    await sweep(database, modules, closing).catch((error: unknown) => {
      log.warn({ error: loggable(error) }, 'sweep failed')
    })
  }
}

export async function sweep(
  database: Database,
  modules: readonly Module[],
  closing?: AbortSignal,
): Promise<void> {
  for (const [table, isStale] of modules.flatMap(({ stale = {} }) => Object.entries(stale))) {
    let deleted: unknown[]
    do {
      deleted = await database.rows(
        `DELETE FROM certeza.${table} WHERE ctid = ANY (ARRAY(
           SELECT ctid FROM certeza.${table} WHERE ${isStale} LIMIT ${MOST_AT_ONCE} FOR UPDATE SKIP LOCKED))
         RETURNING true`,
      )
    } while (deleted.length === MOST_AT_ONCE && !closing?.aborted)
  }
}
