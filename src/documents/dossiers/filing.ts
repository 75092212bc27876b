import { show } from '../../core/errors.ts'
import { Problem } from '../../server/http/problem.ts'
import type { Host } from '../../server/module.ts'
import type { Store } from '../../server/route.ts'
import type { Sql } from '../../store/database.ts'
import type { Cause } from '../schemas/documents.ts'
import { DOSSIER_LIMITS } from './dossier-type.ts'
import { answerRequests, findRequest } from './requests.ts'
import {
  type DossierRow,
  type Filed,
  findDossier,
  keyOf,
  lockDossier,
  note,
  OF_DOSSIER,
  unknownIn,
  unlessErased,
} from './rows.ts'
import type { HistoryEntry } from './schemas.ts'
import { changed, summonReview } from './standing.ts'

// All of these run in the caller's transaction, after it has locked the document's row.

/** Refuses an upload that its dossier cannot take, and holds an erasure off until it is committed. */
export async function checkDossier(
  sql: Sql,
  tenant: string,
  id: string,
  request: string | undefined,
): Promise<void> {
  const dossier = await findDossier(sql, { tenant, id }, 'KEY SHARE')
  if (!dossier) {
    throw unknownIn(
      'dossier',
      `There is no dossier ${show(id)}. Create it first, or correct the id.`,
    )
  }
  unlessErased(dossier)
  const [full] = await sql.rows(
    `SELECT true FROM certeza.documents WHERE ${OF_DOSSIER} AND status NOT IN ('withdrawn', 'erased')
     OFFSET ${DOSSIER_LIMITS.documents - 1} LIMIT 1`,
    keyOf(dossier),
  )
  if (full) {
    throw new Problem(
      'conflict',
      `Dossier "${id}" has ${DOSSIER_LIMITS.documents} documents, which is the most. Withdraw one first.`,
    )
  }
  if (request === undefined) return
  const status = (await findRequest(sql, dossier, request))?.status
  if (!status) {
    throw unknownIn('request', `Dossier "${id}" has no request ${show(request)}. Correct the id.`)
  }
  if (status !== 'open') {
    throw new Problem('conflict', `Request ${request} is ${status}. Upload the file without it.`)
  }
}

interface Change {
  dossier: string
  document: string
  cause: Cause
  by: string
}

/** Makes a new version of the dossier, in which this version of the document replaces any other. */
export async function fileDocument(
  _host: Host,
  store: Store,
  tenant: string,
  filing: Change & Omit<Filed, 'arrivals'>,
): Promise<void> {
  const { document, version, types, request, cause, by } = filing
  const { database } = store
  const dossier = await lockDossier(database, { tenant, id: filing.dossier })
  const [held] = await database.rows<Pick<Filed, 'version' | 'arrivals'> & { replaced: boolean }>(
    `SELECT version, arrivals, EXISTS (
       SELECT FROM certeza.document_versions WHERE document = $3 AND version > f.version AND cause = 'replaced') AS replaced
     FROM certeza.dossier_documents f WHERE ${OF_DOSSIER} AND document = $3`,
    [...keyOf(dossier), document],
  )
  if (dossier.erased || (held && held.version > version)) return
  // Reading or correcting the same pages again brings nothing that a request could have asked for.
  const known = held?.replaced ? undefined : held?.arrivals
  const arrivals = Object.fromEntries(
    types.flatMap((type) => (type === null ? [] : [[type, known?.[type] ?? dossier.version + 1]])),
  )
  await database.rows(
    `INSERT INTO certeza.dossier_documents VALUES ($1, $2, $3, $4, $5::text::jsonb, $6::text::jsonb, $7, certeza.now())
     ON CONFLICT (tenant, dossier, document) DO UPDATE SET version = excluded.version, types = excluded.types,
       arrivals = excluded.arrivals, request = excluded.request, filed_at = excluded.filed_at`,
    [
      ...keyOf(dossier),
      document,
      version,
      JSON.stringify(types),
      JSON.stringify(arrivals),
      request,
    ],
  )
  await addVersion(store, dossier, {
    event: 'filed',
    document,
    documentVersion: version,
    cause,
    by,
  })
}

export async function unfileDocument(
  _host: Host,
  store: Store,
  tenant: string,
  { dossier: id, document, cause, by }: Change & { cause: 'withdrawn' | 'erased' },
): Promise<void> {
  const dossier = await lockDossier(store.database, { tenant, id })
  const [held] = await store.database.rows<{ documentVersion: number }>(
    `DELETE FROM certeza.dossier_documents WHERE ${OF_DOSSIER} AND document = $3
     RETURNING version AS "documentVersion"`,
    [...keyOf(dossier), document],
  )
  if (held) await addVersion(store, dossier, { event: 'unfiled', document, ...held, cause, by })
  else await stopWaiting(store, dossier)
}

/** For a document that is no longer in flight, and was not filed. */
export async function documentEnded(
  _host: Host,
  store: Store,
  tenant: string,
  id: string,
): Promise<void> {
  await stopWaiting(store, await lockDossier(store.database, { tenant, id }))
}

async function stopWaiting(store: Store, dossier: DossierRow): Promise<void> {
  if (dossier.revision > dossier.reviewed) await summonReview(store, dossier)
}

async function addVersion(
  store: Store,
  before: DossierRow,
  entry: Omit<HistoryEntry, 'number' | 'at' | 'version'> & { by: string },
): Promise<void> {
  const dossier = { ...before, version: before.version + 1 }
  await note(store.database, dossier, entry)
  await answerRequests(store, dossier, entry.by)
  await changed(store, dossier, { by: entry.by, note: `Version ${dossier.version} replaced it` })
}
