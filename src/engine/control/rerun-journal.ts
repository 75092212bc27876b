import type { Sql } from '../../store/database.ts'
import { appendEntries, type EntryKind, isOutcome, type NewEntry } from '../journal/entries.ts'
import { WITH_DESCENDANTS } from '../runs/family.ts'
import type { NewRun } from '../runs/start.ts'

const MOST_PER_WRITE = 100

/** Begins the journal of a rerun that no worker has had yet. */
export async function seedJournal(sql: Sql, run: NewRun, entries: NewEntry[]): Promise<void> {
  const numbered = entries.map((entry, index) => ({ ...entry, seq: index + 1 }))
  for (let done = 0; done < numbered.length; done += MOST_PER_WRITE) {
    const items = numbered.slice(done, done + MOST_PER_WRITE)
    await sql.call(appendEntries, { [run.id]: { fence: 0, tenant: run.tenant, items } })
  }
  await inheritEffects(sql, run, entries.filter(isOutcome))
}

/** The effects behind reused steps count as the new run's, so that its certainty is whole. */
async function inheritEffects(
  sql: Sql,
  { id, rerunOf }: NewRun,
  outcomes: NewEntry[],
): Promise<void> {
  const of = (kind: EntryKind): NewEntry[] => outcomes.filter((entry) => entry.kind === kind)
  const steps = of('effect').map(({ step }) => step)
  const children = of('child').flatMap(({ detail }) => detail?.id ?? [])
  await sql.rows(
    `${WITH_DESCENDANTS('SELECT unnest($4::uuid[])')}
     INSERT INTO certeza.effect_links (run_id, effect_id, step, tenant, status, optional, shielded)
     SELECT $2::uuid, effect_id, step, tenant,
            CASE WHEN status = 'awaiting' THEN 'answered' ELSE status END, optional, shielded
     FROM certeza.effect_links WHERE run_id = $1 AND step = ANY ($3::text[])
     UNION ALL
     SELECT $2, effect_id, '', tenant, 'answered', optional, shielded
     FROM family JOIN certeza.effect_links ON run_id = family.id
     ON CONFLICT DO NOTHING`,
    [rerunOf, id, steps, children],
  )
}
