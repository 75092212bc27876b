import type { Sql } from '../../store/database.ts'
import { post } from '../journal/messages.ts'

/** A run's step that asks for an effect. */
export interface Asker {
  runId: string
  tenant: string
  step: string
}

export interface Link {
  status: 'awaiting' | 'answered' | 'went_on' | 'dropped'
  optional: boolean
  shielded: boolean
}

export async function readLink(
  sql: Sql,
  effectId: string,
  { runId, step }: Asker,
): Promise<Link | undefined> {
  const [link] = await sql.rows<Link>(
    'SELECT status, optional, shielded FROM certeza.effect_links WHERE run_id = $1 AND effect_id = $2 AND step = $3',
    [runId, effectId, step],
  )
  return link
}

/** Makes a run await a locked effect. */
export async function awaitEffect(
  sql: Sql,
  effectId: string,
  { runId, tenant, step }: Asker,
  { optional, shielded }: Pick<Link, 'optional' | 'shielded'>,
): Promise<void> {
  await sql.rows(
    `INSERT INTO certeza.effect_links VALUES ($1, $2, $3, $4, 'awaiting', $5, $6) ON CONFLICT DO NOTHING`,
    [runId, effectId, step, tenant, optional, shielded],
  )
}

/**
 * These runs no longer want what they awaited: evidence is still gathered, and nothing is sent.
 * With `wentOn`, the same goes for the optional effects that they left behind.
 */
export async function dropEffectsOf(
  sql: Sql,
  runIds: string[],
  { wentOn, spareShielded }: { wentOn: boolean; spareShielded: boolean },
): Promise<void> {
  await reconsiderEffectsOf(sql, runIds)
  await sql.rows(
    `UPDATE certeza.effect_links SET status = 'dropped'
     WHERE run_id = ANY ($1::uuid[]) AND (status = 'awaiting' OR status = 'went_on' AND $2) AND NOT (shielded AND $3)`,
    [runIds, wentOn, spareShielded],
  )
}

/** Wakes the effects that these runs await, so that each is decided again. */
export async function reconsiderEffectsOf(sql: Sql, runIds: string[]): Promise<void> {
  const awaited = await sql.rows<{ id: string }>(
    `SELECT DISTINCT effect_id AS id FROM certeza.effect_links l
     WHERE run_id = ANY ($1::uuid[]) AND status = 'awaiting'
       AND (SELECT true FROM certeza.queue WHERE id = l.effect_id)`,
    [runIds],
  )
  await post(
    sql,
    awaited.map(({ id }) => ({ runId: id, kind: 'run', name: 'changed' })),
  )
}
