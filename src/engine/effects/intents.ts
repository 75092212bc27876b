import { sameValue } from '../../core/codec.ts'
import type { Sql } from '../../store/database.ts'
import { factsOf } from './facts.ts'
import type { Intent } from './first-attempt.ts'
import { insertEffect, replaceEffect } from './generations.ts'
import { type Asker, awaitEffect, readLink } from './links.ts'
import { type EffectRecord, type EffectRegistry, lockEffect, note } from './record.ts'
import { saveEffect } from './save.ts'

export interface Meeting {
  id: string
  /** Why the run cannot take over an intent that has another input. */
  mismatch?: 'may already have been carried out' | 'is awaited by another run'
}

/** Links a run to the newest generation of an intent, creating it if need be. Safe to repeat. */
export async function meetIntent(
  sql: Sql,
  registry: EffectRegistry,
  asker: Asker,
  asked: Intent,
): Promise<Meeting> {
  let record = await lockNewest(sql, registry, asker, asked)
  const same = isSame(record, asked) || isCorrectedFor(record, asker, asked)
  const mismatch = same ? undefined : whyIrreplaceable(record, asker)
  if (mismatch) return { id: record.id, mismatch }
  const link = await readLink(sql, record.id, asker)
  // Its verdict is already in the run's inbox.
  if (link && link.status !== 'awaiting') return { id: record.id }

  if (!same) record = await replaceEffect(sql, registry, record, { ...asked, asked: null })
  else if (isNotStarted(record) && record.state === 'closed') note(record, { type: 'reopened' })
  await awaitEffect(sql, record.id, asker, asked)
  const { awaiting } = (await lockEffect(sql, registry, record.id)) as EffectRecord
  // A confirmed effect stays with the run that carried it out.
  const { runId, step } = record.confirmed ? record : asker
  await saveEffect(sql, { ...record, awaiting, runId, step })
  return { id: record.id }
}

function isNotStarted({ ledger }: EffectRecord): boolean {
  return factsOf(ledger).certainty === 'not_started'
}

function whyIrreplaceable(record: EffectRecord, asker: Asker): Meeting['mismatch'] {
  if (!isNotStarted(record)) return 'may already have been carried out'
  // That run would be handed the result of an input that it never gave.
  const wanted = record.awaiting.some(
    ({ runId, step }) => runId !== asker.runId || step !== asker.step,
  )
  return wanted ? 'is awaited by another run' : undefined
}

function isSame(record: EffectRecord, { name, input }: Intent): boolean {
  const inputs = [record.input, record.asked]
  return record.name === name && inputs.some((known) => known !== null && sameValue(known, input))
}

/** A person's correction stands, whatever the rerun that it caused would have sent. */
function isCorrectedFor(record: EffectRecord, { runId, step }: Asker, { name }: Intent): boolean {
  return (
    record.asked !== null && record.name === name && record.runId === runId && record.step === step
  )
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
