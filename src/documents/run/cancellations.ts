import type { Host } from '../../server/module.ts'
import { IN_FLIGHT, readDocument } from '../store/documents.ts'
import { failRun } from './document-rows.ts'
import { CANCELLED } from './failure.ts'
import { DOCUMENT, SECTION } from './jobs.ts'
import { endSection } from './section-rows.ts'

/**
 * A run that is cancelled before a worker has had it, or without cleanup, records nothing. Readers
 * call this when they are about to show a document in flight. True if any has changed.
 */
export async function noticeCancellations(host: Host, tenant: string): Promise<boolean> {
  const { runs } = host.engine.tenant(tenant)
  const [oldest] = await host.database.read<{ at: Date | null }>(
    // Ids are in the order of creation, so this reads two rows however long the line is.
    `SELECT min(created_at) - interval '1 minute' AS at FROM unnest(ARRAY['queued', 'processing']) wanted,
       LATERAL (SELECT created_at FROM certeza.documents WHERE tenant = $1 AND status = wanted ORDER BY id LIMIT 1) oldest`,
    [tenant],
  )
  if (!oldest?.at) return false
  const filter = { status: 'cancelled', since: oldest.at, limit: 1000 } as const
  const pages = await Promise.all(
    [DOCUMENT, SECTION].map((workflow) => runs.list({ ...filter, workflow })),
  )
  const cancelled = pages.flatMap(({ items }) => items.map(({ id }) => id))
  if (cancelled.length === 0) return false
  const left = await host.database.read<{
    id: string
    runId: string
    version: number
    section: number | null
  }>(
    `SELECT * FROM (
       SELECT document AS id, version AS held, run_id AS "runId", since AS version, number AS section
       FROM certeza.document_sections WHERE status = 'processing' AND run_id = ANY ($1::uuid[])
       UNION ALL SELECT document, version, run_id, version, NULL
       FROM certeza.document_versions WHERE status IN ${IN_FLIGHT} AND run_id = ANY ($1::uuid[])) stopped
     WHERE held = (SELECT version FROM certeza.documents WHERE id = stopped.id AND status IN ${IN_FLIGHT})`,
    [cancelled],
  )
  for (const { id, runId, version, section } of left) {
    if (section === null) await failRun(host, tenant, id, runId, CANCELLED)
    else {
      await host.transaction(tenant, async (store) => {
        const document = await readDocument(store.database, tenant, id, 'FOR UPDATE')
        await endSection(host, store, document, { version, section }, runId, { error: CANCELLED })
      })
    }
  }
  return left.length > 0
}
