import { toTimerMs } from '../../core/duration.ts'
import type { Host } from '../../server/module.ts'
import type { Store } from '../../server/route.ts'
import type { Sql } from '../../store/database.ts'
import { deskOf } from '../desk.ts'
import { ERASURE, TRIAL_EXPIRY } from '../run/jobs.ts'
import { addVersion, stopReading } from '../run/versions.ts'
import { leaveDossier } from '../run/withdraw.ts'
import {
  contentPrefix,
  deleteUnder,
  documentPrefix,
  uploadOf,
  uploadPrefix,
} from '../store/blobs.ts'
import { readDocument, type VersionRow } from '../store/documents.ts'
import { readPipeline } from '../store/pipelines.ts'

export interface ErasureJob {
  document: string
  prefixes: string[]
  /** The longest that a step which was in flight can still write under them. */
  lingerMs: number
}

type Used = Pick<VersionRow, 'content' | 'pipeline' | 'pipelineVersion'>

const DEFAULT_TIMEOUT = '30m'

/** Most steps stop this soon after their run is cancelled. The others have until their timeout. */
export const STOPPING_MS = 60_000

/** Leaves a tombstone, and starts the run that deletes the blobs. Erasing twice changes nothing. */
export async function eraseDocument(
  host: Host,
  store: Store,
  tenant: string,
  id: string,
  by: string,
): Promise<void> {
  const { database, client } = store
  const document = await readDocument(database, tenant, id, 'FOR UPDATE')
  if (document.status === 'erased') return
  const used = await database.rows<Used>(
    `SELECT DISTINCT content, pipeline, pipeline_version AS "pipelineVersion"
     FROM certeza.document_versions WHERE document = $1`,
    [id],
  )
  await stopReading(store, document, by)
  await addVersion(store, document, {
    ...{ cause: 'erased', status: 'erased', by },
    ...{ runId: null, pages: null, pagesDone: 0 },
  })
  await database.rows(
    `WITH sections AS (DELETE FROM certeza.document_sections WHERE document = $1)
     UPDATE certeza.document_versions SET content = NULL, names = '{}', note = NULL, error = NULL
     WHERE document = $1`,
    [id],
  )
  await leaveDossier(host, store, document, { cause: 'erased', by })
  const job: ErasureJob = {
    document: id,
    prefixes: [documentPrefix(document.id), ...(await release(database, used))],
    lingerMs: await longestStepMs(host, store, used),
  }
  await database.rows(
    `INSERT INTO certeza.document_erasures VALUES ($1, $2, $3, certeza.now() + $4::float8 * interval '1 ms')`,
    [id, tenant, job.prefixes, STOPPING_MS + job.lingerMs],
  )
  await client.start(ERASURE, job)
}

/** A trial leaves no tombstone. */
export async function eraseTrial(host: Host, tenant: string, id: string): Promise<void> {
  await host.transaction(tenant, async (store) => {
    const { database } = store
    const [found] = await database.rows(
      'SELECT true FROM certeza.documents WHERE id = $1 FOR UPDATE',
      [id],
    )
    if (!found) return
    await eraseDocument(host, store, tenant, id, TRIAL_EXPIRY)
    await database.rows(
      `WITH versions AS (DELETE FROM certeza.document_versions WHERE document = $1)
       DELETE FROM certeza.documents WHERE id = $1`,
      [id],
    )
  })
}

export async function deleteBlobs(host: Host, tenant: string, prefixes: string[]): Promise<void> {
  for (const prefix of prefixes) await deleteUnder(host.engine.tenant(tenant).blobs, prefix)
}

export async function closeErasure(sql: Sql, document: string): Promise<void> {
  await sql.rows('DELETE FROM certeza.document_erasures WHERE document = $1', [document])
}

/** Deletes the contents that no other document uses, and gives the prefixes of their blobs. */
async function release(sql: Sql, used: Used[]): Promise<string[]> {
  const ids = used.map(({ content }) => content)
  // A statement of its own, so that the next one sees a twin whose commit it has waited for.
  await sql.rows(
    'SELECT FROM certeza.document_contents WHERE id = ANY ($1::uuid[]) ORDER BY id FOR UPDATE',
    [ids],
  )
  const released = await sql.rows<{ id: string; key: string }>(
    `DELETE FROM certeza.document_contents c WHERE id = ANY ($1::uuid[])
       AND NOT EXISTS (SELECT FROM certeza.document_versions WHERE content = c.id)
     RETURNING id, files->0->>'key' AS key`,
    [ids],
  )
  return released.flatMap(({ id, key }) => [uploadPrefix(uploadOf(key)), contentPrefix(id)])
}

async function longestStepMs(host: Host, { client }: Store, used: Used[]): Promise<number> {
  const timeouts = deskOf(host).catalogue.entries.map(({ paid }) => paid?.timeout)
  for (const { pipeline, pipelineVersion } of used) {
    const { body } = await readPipeline(client, pipeline, pipelineVersion)
    timeouts.push(...body.steps.map(({ timeout }) => timeout))
  }
  return Math.max(...timeouts.map((timeout) => toTimerMs('timeout', timeout ?? DEFAULT_TIMEOUT)))
}
