import type { Definition } from '../../index.ts'
import type { Store } from '../../server/route.ts'
import type { Sql } from '../../store/database.ts'
import { unlessOver } from '../run/tasks.ts'
import { checklistOf, type Found, missingOf } from './checklist.ts'
import { withdrawTask } from './decisions.ts'
import type { DossierType } from './dossier-type.ts'
import { CHANGED, REVIEW, TYPE_KIND } from './names.ts'
import {
  type DossierKey,
  type DossierRow,
  type Filed,
  keyOf,
  OF_DOSSIER,
  readFiled,
} from './rows.ts'
import type { Missing, Request } from './schemas.ts'

export function sectionsOf(filed: Filed[]): Found[] {
  return filed.flatMap(({ document, version, types }) =>
    types.flatMap((type, index) =>
      type === null ? [] : { document, version, section: String(index + 1), type },
    ),
  )
}

/** What a dossier holds, and what it would lack as one of this type. */
export async function takeStock(
  sql: Sql,
  key: DossierKey,
  { requires }: DossierType,
): Promise<{ filed: Filed[]; missing: Missing[] }> {
  const filed = await readFiled(sql, key)
  const requests = await sql.rows<Pick<Request, 'id' | 'type' | 'status'>>(
    `SELECT id, type, status FROM certeza.dossier_requests WHERE ${OF_DOSSIER} ORDER BY created_at, id`,
    keyOf(key),
  )
  return { filed, missing: missingOf(checklistOf(requires, sectionsOf(filed)), requests) }
}

/** Brings a locked dossier's completeness up to date, by the newest version of its type. */
export async function refresh(
  { client, database }: Store,
  dossier: DossierRow,
): Promise<{ type: Definition<DossierType>; filed: Filed[]; missing: Missing[] }> {
  const type = await client.definitions.get<DossierType>(TYPE_KIND, dossier.type)
  const { filed, missing } = await takeStock(database, dossier, type.body)
  await database.rows(
    `UPDATE certeza.dossiers SET type_version = $3, complete = $4, missing = $5::text::jsonb
     WHERE tenant = $1 AND id = $2`,
    [...keyOf(dossier), type.version, missing.length === 0, JSON.stringify(missing)],
  )
  return { type, filed, missing }
}

/** Wakes the review that is waiting, and makes sure that one more follows it. */
export async function summonReview({ client, database }: Store, key: DossierKey): Promise<void> {
  // The signal first: a run that is ending locks itself and then its key, and so must we.
  await client.signal({ workflow: REVIEW, key: key.id }, CHANGED).catch(unlessOver)
  const run = await client.start(REVIEW, { dossier: key.id }, { coalesce: key.id })
  await database.rows('UPDATE certeza.dossiers SET run_id = $3 WHERE tenant = $1 AND id = $2', [
    ...keyOf(key),
    run.id,
  ])
}

/** Follows every change to a locked dossier. Its verdict no longer holds, and a review is due. */
export async function changed(
  store: Store,
  dossier: DossierRow,
  { urgent = false, ...author }: { by: string; note: string; urgent?: boolean },
): Promise<void> {
  await refresh(store, dossier)
  if (dossier.version === 0) return
  await withdrawTask(store, dossier, author)
  await store.database.rows(
    `UPDATE certeza.dossiers SET version = $3, revision = revision + 1, review = NULL, verdict = NULL, choice = NULL,
       urgent = CASE WHEN $4 THEN revision + 1 ELSE urgent END
     WHERE tenant = $1 AND id = $2`,
    [...keyOf(dossier), dossier.version, urgent],
  )
  await summonReview(store, dossier)
}
