import { loggable } from '../server/log.ts'
import type { Chore, Host } from '../server/module.ts'
import { closeErasure, deleteBlobs, eraseTrial } from './erasure/erase.ts'
import { TRIAL } from './store/pipelines.ts'
import { ABANDONED_AFTER, discardUpload } from './uploads/leftovers.ts'

const MOST_AT_ONCE = 1000

interface Leftover {
  tenant: string
  id: string
  prefixes?: string[]
}

/** What a server that died, or a run that was cancelled or paused, leaves undone. */
export const documentChores: readonly Chore[] = [
  finishEach(
    `SELECT tenant, id FROM certeza.document_uploads
     WHERE created_at < certeza.now() - interval '${ABANDONED_AFTER}'`,
    (host, { tenant, id }) => discardUpload(host, tenant, id),
  ),
  finishEach(
    `SELECT tenant, id FROM certeza.documents
     WHERE pipeline = '${TRIAL}' AND created_at < certeza.now() - interval '1 day'`,
    (host, { tenant, id }) => eraseTrial(host, tenant, id),
  ),
  finishEach(
    'SELECT tenant, document AS id, prefixes FROM certeza.document_erasures WHERE due_at < certeza.now()',
    async (host, { tenant, id, prefixes = [] }) => {
      await deleteBlobs(host, tenant, prefixes)
      await closeErasure(host.database, id)
    },
  ),
]

function finishEach(
  find: string,
  finish: (host: Host, leftover: Leftover) => Promise<void>,
): Chore {
  return async (host) => {
    for (const leftover of await host.database.rows<Leftover>(`${find} LIMIT ${MOST_AT_ONCE}`)) {
      if (host.closing.aborted) return
      // One that always fails must not keep those behind it from being erased.
      await finish(host, leftover).catch((error: unknown) => {
        const { tenant, id } = leftover
        host.log.warn({ tenant, id, error: loggable(error) }, 'sweep failed')
      })
    }
  }
}
