import type { z } from 'zod'
import { Problem } from '../../server/http/problem.ts'
import type { Rich } from '../../server/route.ts'
import type { Sql } from '../../store/database.ts'
import type { Journey } from '../model/index.ts'
import type { JourneySummary } from '../schemas/journeys.ts'
import { noSuch } from './problems.ts'

/** Of a journey's versions, among the engine's definitions. */
export const KIND = 'journey'

export type Summary = Rich<z.output<typeof JourneySummary>> & {
  id: string
  property: string
  family: string
}

export type StoredJourney = Summary & { draft: Journey; published: Journey | null }

export const STATE = `CASE WHEN archived THEN 'archived' WHEN paused THEN 'paused' WHEN version IS NULL THEN 'draft' ELSE 'live' END`

export const SUMMARY = `id, draft->>'name' AS name, property, family, ${STATE} AS state, version, revision,
  draft IS DISTINCT FROM published AS "draftDiffers",
  coalesce(published, draft) #>> '{trigger,event}' AS event, coalesce(published, draft) #> '{trigger,dedupe}' AS dedupe,
  updated_by AS "updatedBy", updated_at AS "updatedAt", published_at AS "publishedAt"`

export const WHOLE = `${SUMMARY}, draft, published`

export async function findJourney(
  sql: Sql,
  tenant: string,
  id: string,
): Promise<StoredJourney | undefined> {
  const [journey] = await sql.rows<StoredJourney>(
    `SELECT ${WHOLE} FROM certeza.journeys WHERE tenant = $1 AND id = $2`,
    [tenant, id],
  )
  return journey
}

export async function readJourney(sql: Sql, tenant: string, id: string): Promise<StoredJourney> {
  const journey = await findJourney(sql, tenant, id)
  if (!journey) throw noSuch('journey', id)
  return journey
}

/** `assignments` is SQL of ours, whose values start at $3. */
export async function updateJourney(
  sql: Sql,
  tenant: string,
  id: string,
  assignments: string,
  values: unknown[] = [],
): Promise<StoredJourney> {
  const [journey] = await sql.rows<StoredJourney>(
    `UPDATE certeza.journeys SET ${assignments} WHERE tenant = $1 AND id = $2 RETURNING ${WHOLE}`,
    [tenant, id, ...values],
  )
  if (!journey) throw noSuch('journey', id)
  return journey
}

/** Under the tenant's lock. */
export async function saveDraft(
  sql: Sql,
  tenant: string,
  { id, family = id, by }: { id: string; family?: string; by: string },
  draft: Journey,
): Promise<StoredJourney> {
  const [journey] = await sql.rows<StoredJourney>(
    `INSERT INTO certeza.journeys AS j (tenant, id, property, family, draft, updated_by, updated_at)
     VALUES ($1, $2, $3, $4, $5::jsonb, $6, certeza.now())
     ON CONFLICT (tenant, id) DO UPDATE
     SET property = $3, draft = excluded.draft, revision = j.revision + (j.draft <> excluded.draft)::int,
         updated_by = $6, updated_at = certeza.now()
     RETURNING ${WHOLE}`,
    [tenant, id, draft.property, family, JSON.stringify(draft), by],
  )
  return journey as StoredJourney
}

export function checkRevision(
  id: string,
  stored: Summary | undefined,
  given: number | undefined,
): void {
  if (given === undefined || given === (stored?.revision ?? 0)) return
  throw new Problem(
    'conflict',
    stored
      ? `The draft of "${id}" is at revision ${stored.revision}, saved by ${stored.updatedBy}, and you had ${given}. Read it again first.`
      : `Journey "${id}" has been deleted. To make it again, save it with no revision.`,
  )
}
