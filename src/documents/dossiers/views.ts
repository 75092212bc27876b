import type { Host } from '../../server/module.ts'
import type { Rich, Store } from '../../server/route.ts'
import type { Sql } from '../../store/database.ts'
import {
  Conditions,
  idCursor,
  type Page,
  type PageOptions,
  pageLimit,
  toPage,
} from '../../store/page.ts'
import { taskOf } from '../run/tasks.ts'
import { foldText } from '../understand/index.ts'
import { checklistOf } from './checklist.ts'
import { findReview } from './decisions.ts'
import { DOSSIER_LIMITS, type DossierType } from './dossier-type.ts'
import { TYPE_KIND } from './names.ts'
import { type RequestRow, readRequests } from './requests.ts'
import { type DossierKey, keyOf, OF_DOSSIER, readDossier, readFiled } from './rows.ts'
import type {
  Dossier,
  DossierSummary,
  HistoryEntry,
  Judgement,
  Request,
  Review,
} from './schemas.ts'
import { sectionsOf } from './standing.ts'

type Summary = Rich<DossierSummary>
type Held = Rich<Dossier['documents'][number]>

const SUMMARY = `d.id, d.type, d.type_version AS "typeVersion", d.name, d.version, d.complete, d.missing,
  d.revision > d.reviewed AS "reviewPending", r.score, d.verdict, r.decision, d.run_id AS "runId",
  d.created_at AS "createdAt", d.updated_at AS "updatedAt", d.erased_at AS "erasedAt"
  FROM certeza.dossiers d
  LEFT JOIN certeza.dossier_reviews r ON (r.tenant, r.dossier, r.number) = (d.tenant, d.id, d.review)`

/** For reads that must agree with each other while documents are being filed. */
export function atOneMoment<Result>(
  host: Host,
  tenant: string,
  read: (store: Store) => Promise<Result>,
): Promise<Result> {
  return host.database.patiently(() =>
    host.transaction(tenant, async (store) => {
      await store.database.rows('SET TRANSACTION ISOLATION LEVEL REPEATABLE READ')
      return read(store)
    }),
  )
}

/** Of a dossier that exists. */
export async function showSummary(sql: Sql, key: DossierKey): Promise<Summary> {
  const rows = await sql.rows(`SELECT ${SUMMARY} WHERE d.tenant = $1 AND d.id = $2`, keyOf(key))
  return rows[0] as Summary
}

export async function listDossiers(
  sql: Sql,
  tenant: string,
  filter: PageOptions & {
    search?: string
    type?: string
    verdict?: string
    decision?: string
    complete?: boolean
  },
): Promise<Page<Summary>> {
  const limit = pageLimit(filter)
  const where = new Conditions()
    .add('d.tenant = ?', tenant)
    .always('d.erased_at IS NULL')
    .add('d.uid < ?', idCursor(filter))
    .add('d.type = ?', filter.type)
    .add(`coalesce(d.verdict, 'none') = ?`, filter.verdict)
    .add(`coalesce(d.choice, 'none') = ?`, filter.decision)
    .add('d.complete = ?', filter.complete)
  for (const word of foldText(filter.search ?? '').match(/\S+/g) ?? []) {
    where.add(`strpos(concat_ws(' ', d.search, lower(d.id)), ?) > 0`, word)
  }
  const rows = await sql.rows<Summary & { uid: string }>(
    `SELECT d.uid, ${SUMMARY} WHERE ${where} ORDER BY d.uid DESC LIMIT ${limit + 1}`,
    where.values,
  )
  const { items, next } = toPage(rows, limit, ({ uid }) => uid)
  return { items: items.map(({ uid: _, ...summary }) => summary), next }
}

export function showRequest({ taskRun: _, version: __, ...request }: RequestRow): Rich<Request> {
  return request
}

/** A page of a dossier's numbered rows, newest first. */
async function numbered<Row extends { number: number }>(
  sql: Sql,
  key: DossierKey,
  select: string,
  { limit, cursor }: PageOptions & { limit: number },
): Promise<Page<Row>> {
  const rows = await sql.rows<Row>(
    `${select} WHERE ${OF_DOSSIER} AND number < $3 ORDER BY number DESC LIMIT ${limit + 1}`,
    [...keyOf(key), cursor ?? 2 ** 31 - 1],
  )
  return toPage(rows, limit, ({ number }) => String(number))
}

export async function listReviews(
  sql: Sql,
  key: DossierKey,
  { limit = Infinity, cursor }: PageOptions,
): Promise<Page<Rich<Review>>> {
  const { items, next } = await numbered<Rich<Review> & { judgement: Judgement }>(
    sql,
    key,
    `SELECT number, version, type_version AS "typeVersion", judgement, run_id AS "runId", created_at AS at, decision
     FROM certeza.dossier_reviews`,
    { limit: Math.min(limit, DOSSIER_LIMITS.reviews), cursor },
  )
  return { items: items.map(({ judgement, ...review }) => ({ ...review, ...judgement })), next }
}

export async function listHistory(
  sql: Sql,
  key: DossierKey,
  { limit, cursor }: PageOptions,
): Promise<Page<Rich<HistoryEntry>>> {
  const { items, next } = await numbered<{ number: number; at: Date; entry: HistoryEntry }>(
    sql,
    key,
    'SELECT number, entry, at FROM certeza.dossier_history',
    { limit: pageLimit({ limit }), cursor },
  )
  return { items: items.map(({ entry, ...place }) => ({ ...entry, ...place })), next }
}

export async function showDossier(
  { client, database }: Store,
  key: DossierKey,
): Promise<Rich<Dossier>> {
  const dossier = await readDossier(database, key)
  const type = await client.definitions.get<DossierType>(
    TYPE_KIND,
    dossier.type,
    dossier.typeVersion,
  )
  const sections = sectionsOf(await readFiled(database, key))
  const taskRun = (await findReview(database, dossier, dossier.review))?.taskRun
  const task = taskRun ? await taskOf(client, taskRun) : undefined
  return {
    ...(await showSummary(database, key)),
    checklist: dossier.erased ? [] : checklistOf(type.body.requires, sections),
    documents: await database.rows<Held>(
      `SELECT f.document AS id, v.names[1] AS name, f.version, v.status, f.types, f.request, f.filed_at AS at
       FROM certeza.dossier_documents f JOIN certeza.document_versions v USING (document, version)
       WHERE ${OF_DOSSIER} ORDER BY f.document`,
      keyOf(key),
    ),
    pending: await database.rows<Held>(
      `SELECT d.id, v.names[1] AS name, d.version, d.status, d.request, d.updated_at AS at,
         (SELECT coalesce(jsonb_agg(type ORDER BY number), '[]') FROM certeza.document_sections s
          WHERE (s.document, s.version) = (d.id, d.version)) AS types
       FROM certeza.documents d JOIN certeza.document_versions v ON (v.document, v.version) = (d.id, d.version)
       WHERE ${OF_DOSSIER} AND d.status IN ('queued', 'processing', 'in_review', 'failed') ORDER BY d.id`,
      keyOf(key),
    ),
    requests: (await readRequests(database, key)).map(showRequest),
    reviews: (await listReviews(database, key, {})).items.reverse(),
    taskId: task?.status === 'open' ? task.id : null,
  }
}
