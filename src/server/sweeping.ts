import { rest } from '../core/rest.ts'
import { loggable } from './log.ts'
import type { Chore, Host, Module } from './module.ts'

const EVERY_MS = 600_000
const MOST_AT_ONCE = 5000

/** Does the modules' chores at the start, and then now and again until the server closes. */
export async function keepSweeping(host: Host, modules: readonly Module[]): Promise<void> {
  do {
    for (const chore of modules.flatMap(({ chores = [] }) => chores)) {
      if (host.closing.aborted) return
      await chore(host).catch((error: unknown) => {
        // An engine that is closed before its server is no trouble to report.
        if (Object(error).code === 'closed') return
        host.log.warn({ error: loggable(error) }, 'sweep failed')
      })
    }
  } while (await rest(EVERY_MS, host.closing))
}

/** Deletes the rows of `table` for which the SQL `isStale` holds. */
export function deleteStale(table: string, isStale: string): Chore {
  return async ({ database, closing }) => {
    let deleted: unknown[]
    do {
      deleted = await database.rows(
        `DELETE FROM certeza.${table} WHERE ctid = ANY (ARRAY(
           SELECT ctid FROM certeza.${table} WHERE ${isStale} LIMIT ${MOST_AT_ONCE} FOR UPDATE SKIP LOCKED))
         RETURNING true`,
      )
    } while (deleted.length === MOST_AT_ONCE && !closing.aborted)
  }
}
