import { setTimeout as sleep } from 'node:timers/promises'
import { loggable } from '../server/log.ts'
import type { Host } from '../server/module.ts'
import { closeErasure, deleteBlobs, eraseTrial } from './erasure/erase.ts'
import { TRIAL } from './store/pipelines.ts'
import { ABANDONED_AFTER, discardUpload } from './uploads/leftovers.ts'

const EVERY_MS = 600_000
const MOST_AT_ONCE = 1000

interface Leftover {
  tenant: string
  id: string
  prefixes?: string[]
}

/** What a server that died, or a run that was cancelled or paused, leaves undone. */
const CHORES: { find: string; finish(host: Host, leftover: Leftover): Promise<void> }[] = [
  {
    find: `SELECT tenant, id FROM certeza.document_uploads
           WHERE created_at < certeza.now() - interval '${ABANDONED_AFTER}'`,
    finish: (host, { tenant, id }) => discardUpload(host, tenant, id),
  },
  {
    find: `SELECT tenant, id FROM certeza.documents
           WHERE pipeline = '${TRIAL}' AND created_at < certeza.now() - interval '1 day'`,
    finish: (host, { tenant, id }) => eraseTrial(host, tenant, id),
  },
  {
    find: 'SELECT tenant, document AS id, prefixes FROM certeza.document_erasures WHERE due_at < certeza.now()',
    async finish(host, { tenant, id, prefixes = [] }) {
      await deleteBlobs(host, tenant, prefixes)
      await closeErasure(host.database, id)
    },
  },
]

/** At the start, and then until the host closes. */
export async function keepSweeping(host: Host): Promise<void> {
  const { database, log, closing } = host
  do {
    for (const { find, finish } of CHORES) {
      try {
        if (closing.aborted) return
        for (const leftover of await database.rows<Leftover>(`${find} LIMIT ${MOST_AT_ONCE}`)) {
          if (!closing.aborted) await finish(host, leftover)
        }
      } catch (error) {
        log.warn({ error: loggable(error) }, 'sweep failed')
      }
    }
  } while (await sleep(EVERY_MS, true, { signal: closing, ref: false }).catch(() => false))
}
