import type { z } from 'zod'
import { isId, newId } from '../../core/ids.ts'
import { Problem } from '../../server/http/problem.ts'
import type { Store } from '../../server/route.ts'
import type { Sql } from '../../store/database.ts'
import { closeTaskOf } from '../run/tasks.ts'
import { type Asked, answersTo } from './answers.ts'
import { DOSSIER_LIMITS } from './dossier-type.ts'
import { REQUEST } from './names.ts'
import { type DossierKey, type DossierRow, keyOf, note, OF_DOSSIER, readFiled } from './rows.ts'
import type { NewRequest, Request } from './schemas.ts'
import { changed } from './standing.ts'

export interface RequestRow extends Asked, Omit<Request, 'createdAt' | 'closedAt'> {
  taskRun: string
  createdAt: Date
  closedAt: Date | null
}

/** Oldest first. */
export function readRequests(sql: Sql, key: DossierKey): Promise<RequestRow[]> {
  return sql.rows<RequestRow>(
    `SELECT id, type, description, version, status, document, task_run AS "taskRun", author AS by,
       created_at AS "createdAt", closed_at AS "closedAt"
     FROM certeza.dossier_requests WHERE ${OF_DOSSIER} ORDER BY created_at, id`,
    keyOf(key),
  )
}

export async function findRequest(
  sql: Sql,
  key: DossierKey,
  id: string,
): Promise<RequestRow | undefined> {
  const requests = isId(id) ? await readRequests(sql, key) : []
  return requests.find((request) => request.id === id.toLowerCase())
}

/** Its description stays out of the task, where an erasure could not reach it. */
async function ask(
  { client }: Store,
  dossier: DossierRow,
  { id, type }: Pick<RequestRow, 'id' | 'type'>,
): Promise<string> {
  return (await client.start(REQUEST, { dossier: dossier.id, request: id, type })).id
}

async function save(sql: Sql, dossier: DossierRow, request: RequestRow): Promise<void> {
  await sql.rows(
    `UPDATE certeza.dossier_requests SET status = $4, document = $5, task_run = $6,
       closed_at = CASE WHEN $4 <> 'open' THEN certeza.now() END
     WHERE ${OF_DOSSIER} AND id = $3`,
    [...keyOf(dossier), request.id, request.status, request.document, request.taskRun],
  )
}

export async function openRequest(
  store: Store,
  dossier: DossierRow,
  { type, description, by }: z.output<typeof NewRequest> & { by: string },
): Promise<string> {
  const { database } = store
  if ((await readRequests(database, dossier)).length >= DOSSIER_LIMITS.requests) {
    throw new Problem(
      'conflict',
      `Dossier "${dossier.id}" has had ${DOSSIER_LIMITS.requests} requests, which is the most. Documents can still be uploaded to it.`,
    )
  }
  const id = newId()
  const taskRun = await ask(store, dossier, { id, type: type ?? null })
  await database.rows(
    `INSERT INTO certeza.dossier_requests (tenant, dossier, id, type, description, version, status, task_run, author, created_at)
     VALUES ($1, $2, $3, $4, $5, $6, 'open', $7, $8, certeza.now())`,
    [...keyOf(dossier), id, type ?? null, description ?? null, dossier.version, taskRun, by],
  )
  await note(database, dossier, { event: 'requested', request: id, by })
  await changed(store, dossier, { by, note: 'A document was requested' })
  return id
}

/** The request must be open. */
export async function cancelRequest(
  store: Store,
  dossier: DossierRow,
  request: RequestRow,
  author: { by: string; note?: string },
): Promise<void> {
  await closeTaskOf(store.client, request.taskRun, { choice: 'cancel', by: author.by })
  await save(store.database, dossier, { ...request, status: 'cancelled' })
  await note(store.database, dossier, {
    event: 'request_cancelled',
    request: request.id,
    ...author,
  })
  await changed(store, dossier, { by: author.by, note: 'A request was cancelled' })
}

/** Fulfils and reopens a locked dossier's requests, by the documents that it now holds. */
export async function answerRequests(store: Store, dossier: DossierRow, by: string): Promise<void> {
  const { client, database } = store
  const live = (await readRequests(database, dossier)).filter(
    ({ status }) => status !== 'cancelled',
  )
  if (live.length === 0) return
  const answers = answersTo(live, await readFiled(database, dossier))
  for (const request of live) {
    const document = answers.get(request.id) ?? null
    if (document === request.document) continue
    if (document === null) {
      const taskRun = await ask(store, dossier, request)
      await save(database, dossier, { ...request, status: 'open', document, taskRun })
      await note(database, dossier, { event: 'request_reopened', request: request.id, by })
    } else {
      await closeTaskOf(client, request.taskRun, { by, note: 'The document arrived' })
      await save(database, dossier, { ...request, status: 'fulfilled', document })
      await note(database, dossier, {
        event: 'request_fulfilled',
        request: request.id,
        document,
        by,
      })
    }
  }
}
