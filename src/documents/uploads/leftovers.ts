import { Problem } from '../../server/http/problem.ts'
import type { Host } from '../../server/module.ts'
import type { Sql } from '../../store/database.ts'
import { deleteUnder, uploadPrefix } from '../store/blobs.ts'

// While an upload has its row, no content holds its files. The gap between these two keeps the
// sweep away from any upload that can still be committed.
const LONGEST_UPLOAD = '12 hours'
export const ABANDONED_AFTER = '1 day'

const THE_ROW = 'certeza.document_uploads WHERE tenant = $1 AND id = $2'

export async function beginUpload(sql: Sql, tenant: string, id: string): Promise<void> {
  await sql.rows(
    'INSERT INTO certeza.document_uploads VALUES ($1, $2, certeza.now()) ON CONFLICT DO NOTHING',
    [tenant, id],
  )
}

/** In the transaction that gives its files to a content. */
export async function keepUpload(sql: Sql, tenant: string, id: string): Promise<void> {
  const [kept] = await sql.rows(
    `DELETE FROM ${THE_ROW} AND created_at > certeza.now() - interval '${LONGEST_UPLOAD}' RETURNING true`,
    [tenant, id],
  )
  if (!kept) throw new Problem('conflict', `The upload took over ${LONGEST_UPLOAD}. Send it again.`)
}

/** Deletes an upload's files, unless it was kept. The lock waits for a commit whose answer was lost. */
export async function discardUpload(host: Host, tenant: string, id: string): Promise<void> {
  const [spare] = await host.database.read(`SELECT true FROM ${THE_ROW} FOR UPDATE`, [tenant, id])
  if (!spare) return
  await deleteUnder(host.engine.tenant(tenant).blobs, uploadPrefix(id))
  await host.database.read(`DELETE FROM ${THE_ROW}`, [tenant, id])
}
