import { type Encoded, sameValue } from '../../core/codec.ts'
import { newId } from '../../core/ids.ts'
import type { Sql } from '../../store/database.ts'
import { post } from '../journal/messages.ts'
import { factsOf } from './facts.ts'
import type { Intent } from './first-attempt.ts'
import { type EffectRecord, type EffectRegistry, lockEffect, note } from './record.ts'
import { saveEffect } from './save.ts'

interface Asker {
  runId: string
  tenant: string
  step: string
}

export interface Meeting {
  id: string
  /** The intent may have been carried out with another input, so the run cannot take it over. */
  mismatch: boolean
}

/** Links a run to the newest generation of an intent, creating it if need be. Safe to repeat. */
export async function meetIntent(
  sql: Sql,
  registry: EffectRegistry,
  { runId, tenant, step }: Asker,
  asked: Intent,
): Promise<Meeting> {
  let record = await lockNewest(sql, registry, { runId, tenant, step }, asked)
  const [link] = await sql.rows<{ status: string }>(
    'SELECT status FROM certeza.effect_links WHERE run_id = $1 AND effect_id = $2 AND step = $3',
    [runId, record.id, step],
  )
  // Its verdict is already in the run's inbox.
  if (link && link.status !== 'awaiting') return { id: record.id, mismatch: false }

  const notStarted = factsOf(record.ledger).certainty === 'not_started'
  if (!isSame(record, asked)) {
    if (!notStarted) return { id: record.id, mismatch: true }
    record = await replaceEffect(sql, registry, record, { ...asked, asked: null })
  } else if (notStarted && record.state === 'closed') {
    note(record, { type: 'reopened' })
  }
  await sql.rows(
    `INSERT INTO certeza.effect_links VALUES ($1, $2, $3, $4, 'awaiting', $5, $6) ON CONFLICT DO NOTHING`,
    [runId, record.id, step, tenant, asked.optional, asked.shielded],
  )
  const { awaiting } = (await lockEffect(sql, registry, record.id)) as EffectRecord
  // A confirmed effect stays with the run that carried it out.
  await saveEffect(sql, { ...record, awaiting, runId: record.confirmed ? record.runId : runId })
  return { id: record.id, mismatch: false }
}

function isSame(record: EffectRecord, { name, input }: Intent): boolean {
  const inputs = [record.input, record.asked]
  return record.name === name && inputs.some((known) => known !== null && sameValue(known, input))
}

async function lockNewest(
  sql: Sql,
  registry: EffectRegistry,
  { runId, tenant, step }: Asker,
  { id, intent, name, input, policy, capacity }: Intent,
): Promise<EffectRecord> {
  for (;;) {
    const [newest] = await sql.rows<{ id: string }>(
      'SELECT id FROM certeza.effects WHERE intent = $1 AND tenant = $2 ORDER BY generation DESC LIMIT 1',
      [intent, tenant],
    )
    const record = newest && (await lockEffect(sql, registry, newest.id))
    if (record?.replacedBy === null) return record
    if (newest) continue
    await insertEffect(sql, {
      ...{ id, tenant, name, intent, runId, step, input, policy, capacity },
      ...{ generation: 0, replaces: null, asked: null },
    })
  }
}

type NewEffect = Pick<
  EffectRecord,
  | 'id'
  | 'tenant'
  | 'name'
  | 'intent'
  | 'generation'
  | 'replaces'
  | 'runId'
  | 'step'
  | 'input'
  | 'asked'
  | 'policy'
  | 'capacity'
>

async function insertEffect(sql: Sql, effect: NewEffect): Promise<void> {
  await sql.rows(
    `INSERT INTO certeza.effects (id, tenant, name, intent, generation, replaces, run_id, step, input, asked,
                                  policy, capacity, ledger, certainty, state, created_at)
     SELECT *, '[]', 'not_started', 'sending', certeza.now() FROM jsonb_to_record($1::jsonb) e (
       id uuid, tenant text, name text, intent text, generation int, replaces uuid, "runId" uuid, step text,
       input text, asked text, policy jsonb, capacity jsonb)
     ON CONFLICT DO NOTHING`,
    [JSON.stringify(effect)],
  )
}

type Changes = Partial<Pick<EffectRecord, 'name' | 'policy' | 'capacity'>> & {
  input: Encoded
  asked: Encoded | null
}

/**
 * Closes a locked effect and gives its runs to the intent's next generation, which has a new key.
 * The caller saves the record that comes back.
 */
export async function replaceEffect(
  sql: Sql,
  registry: EffectRegistry,
  old: EffectRecord,
  changes: Changes,
): Promise<EffectRecord> {
  const id = newId()
  await insertEffect(sql, {
    ...old,
    ...changes,
    id,
    generation: old.generation + 1,
    replaces: old.id,
  })
  // A run that has already failed on a refusal keeps that refusal as its own.
  await sql.rows(
    `INSERT INTO certeza.effect_links
     SELECT run_id, $2, step, tenant, status, optional, shielded FROM certeza.effect_links
     WHERE effect_id = $1 AND (status <> 'answered' OR $3)`,
    [old.id, id, factsOf(old.ledger).certainty === 'unknown'],
  )
  await sql.rows(
    `UPDATE certeza.effect_links SET status = 'dropped' WHERE effect_id = $1 AND status IN ('awaiting', 'went_on')`,
    [old.id],
  )
  note(old, { type: 'replaced' })
  await saveEffect(sql, { ...old, awaiting: [], replacedBy: id })
  return (await lockEffect(sql, registry, id)) as EffectRecord
}

/** These runs no longer want what they awaited: evidence is still gathered, and nothing is sent. */
export async function dropEffectsOf(
  sql: Sql,
  runIds: string[],
  spareShielded: boolean,
): Promise<void> {
  await reconsiderEffectsOf(sql, runIds)
  await sql.rows(
    `UPDATE certeza.effect_links SET status = 'dropped'
     WHERE run_id = ANY ($1::uuid[]) AND (status = 'awaiting' OR status = 'went_on' AND $2) AND NOT (shielded AND $2)`,
    [runIds, spareShielded],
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
