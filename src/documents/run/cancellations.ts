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
    `SELECT min(v.created_at) - interval '1 minute' AS at FROM certeza.documents d
     JOIN certeza.document_versions v ON v.document = d.id AND v.status IN ${IN_FLIGHT}
     WHERE d.tenant = $1 AND d.status IN ${IN_FLIGHT}`,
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
    `WITH flying AS (SELECT id, version FROM certeza.documents WHERE tenant = $1 AND status IN ${IN_FLIGHT})
     SELECT id, run_id AS "runId", since AS version, number AS section
     FROM flying f JOIN certeza.document_sections s ON (s.document, s.version) = (f.id, f.version)
     WHERE s.status = 'processing' AND run_id = ANY ($2::uuid[])
     UNION ALL SELECT id, run_id, v.version, NULL
     FROM flying f JOIN certeza.document_versions v ON (v.document, v.version) = (f.id, f.version)
     WHERE run_id = ANY ($2::uuid[])`,
    [tenant, cancelled],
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
