import type { Encoded } from '../../core/codec.ts'
import { newId } from '../../core/ids.ts'
import type { Sql } from '../../store/database.ts'
import { factsOf } from './facts.ts'
import { type EffectRecord, type EffectRegistry, lockEffect, note } from './record.ts'
import { saveEffect } from './save.ts'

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

/** Does nothing if the intent already has that generation. */
export async function insertEffect(sql: Sql, effect: NewEffect): Promise<void> {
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
