import type { Host } from '../../server/module.ts'
import type { Store } from '../../server/route.ts'
import { readSections } from '../store/sections.ts'
import { dayIn } from './checks.ts'
import { announce } from './decisions.ts'
import type { DossierType } from './dossier-type.ts'
import { DECISION } from './names.ts'
import {
  type DossierKey,
  type DossierRow,
  type Filed,
  keyOf,
  lockDossier,
  note,
  OF_DOSSIER,
  timeNow,
} from './rows.ts'
import type { Judgement, Missing } from './schemas.ts'
import { refresh } from './standing.ts'
import { type Exhibit, fieldsOf, judge } from './verdict.ts'

/** Reads the values that the rules name from their blobs, and judges them. It stores nothing. */
export async function examine(
  store: Store,
  type: DossierType,
  { filed, missing }: { filed: Filed[]; missing: Missing[] },
): Promise<Judgement> {
  const named = new Set(type.rules.flatMap(fieldsOf).map((path) => path.split('.')[0]))
  const exhibits: Exhibit[] = []
  for (const { document, version, types } of filed) {
    if (!types.some((its) => its !== null && named.has(its))) continue
    for (const { id, type, fields } of await readSections(store, document, version)) {
      if (type !== null) exhibits.push({ document, version, section: id, type, fields })
    }
  }
  const today = dayIn(type.timeZone, await timeNow(store.database))
  return judge(type, { exhibits, missing, today })
}

/**
 * Reviews a dossier as it is now, unless that has been done, and gives the review's number. The
 * dossier is not locked while its blobs are read, so documents go on being filed.
 */
export async function review(host: Host, key: DossierKey, runId: string): Promise<number | null> {
  const begun = await host.transaction(key.tenant, async (store) => {
    const dossier = await lockDossier(store.database, key)
    return dossier.revision > dossier.reviewed && { dossier, ...(await refresh(store, dossier)) }
  })
  if (!begun) return null
  const outside = { client: host.engine.tenant(key.tenant), database: host.database }
  const judgement = await examine(outside, begun.type.body, begun)
  const documents = begun.filed.map(({ document }) => document)
  const seen = { ...begun.dossier, typeVersion: begun.type.version, documents }
  return host.transaction(key.tenant, (store) => record(store, seen, judgement, runId))
}

async function record(
  { client, database }: Store,
  seen: DossierRow & { documents: string[] },
  judgement: Judgement,
  runId: string,
): Promise<number | null> {
  const dossier = await lockDossier(database, seen)
  if (dossier.reviewed >= seen.revision) return null
  const [{ number, spoilt }] = (await database.rows(
    `SELECT (SELECT coalesce(max(number), 0) + 1 FROM certeza.dossier_reviews WHERE ${OF_DOSSIER}) AS number,
       EXISTS (SELECT FROM certeza.documents WHERE id = ANY ($3::uuid[]) AND status = 'erased') AS spoilt`,
    [...keyOf(dossier), seen.documents],
  )) as [{ number: number; spoilt: boolean }]
  // Values that were erased as they were read would count as missing. Another review is on its way.
  if (spoilt) return null

  const { version } = seen
  const { score, verdict } = judgement
  const isCurrent = dossier.revision === seen.revision
  // Started in this commit, so that cancelling the review cannot leave a verdict without its task.
  const task =
    isCurrent && verdict === 'review'
      ? await client.start(DECISION, { dossier: dossier.id, version, review: number })
      : undefined
  await database.rows(
    `INSERT INTO certeza.dossier_reviews
     VALUES ($1, $2, $3, $4, $5, $6, $7::text::jsonb, $8, $9, NULL, certeza.now())`,
    [
      ...keyOf(dossier),
      ...[number, version, seen.typeVersion, score],
      ...[JSON.stringify(judgement), runId, task?.id ?? null],
    ],
  )
  const current = isCurrent ? number : null
  await database.rows(
    'UPDATE certeza.dossiers SET reviewed = $3, review = $4, verdict = $5 WHERE tenant = $1 AND id = $2',
    [...keyOf(dossier), seen.revision, current, isCurrent ? verdict : null],
  )
  await note(database, dossier, { event: 'reviewed', version, review: number, verdict, by: null })
  if (verdict !== null) {
    const made = { number, version, score, verdict }
    await announce(database, { ...dossier, review: current }, made, null)
  }
  return number
}
