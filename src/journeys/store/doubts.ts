import { CertezaError, type Client, type EffectInfo } from '../../index.ts'
import type { Store } from '../../server/route.ts'
import type { Sql } from '../../store/database.ts'
import { Conditions } from '../../store/page.ts'
import { type Report, reportOf } from '../run/report.ts'

interface Doubt {
  enrollment: string
  step: string
  effect: string
  status: string
}

/** A message that its enrollment has left behind is being sent again. */
export async function followAgain(
  sql: Sql,
  tenant: string,
  enrollment: string,
  step: string,
  effect: string,
): Promise<void> {
  await sql.rows(
    `UPDATE certeza.visits SET status = 'sending', effect = $3, doubt_of = $4
     WHERE enrollment = $1 AND step = $2 AND ended_at IS NOT NULL`,
    [enrollment, step, effect, tenant],
  )
}

/** All in a few statements: most doubts are as they were, and need no reading one by one. */
async function unknownEffects(
  { effects }: Client,
  oldest: string,
): Promise<Map<string, EffectInfo>> {
  const found = new Map<string, EffectInfo>()
  let cursor: string | null = null
  do {
    const page = await effects.list({ certainty: 'unknown', limit: 1000, cursor })
    for (const effect of page.items) found.set(effect.id, effect)
    cursor = page.next as string | null
  } while (cursor !== null && cursor > oldest)
  return found
}

async function lastWord(
  client: Client,
  unknown: Map<string, EffectInfo>,
  id: string,
): Promise<Report & { effect: string; open: boolean }> {
  const effect =
    unknown.get(id) ??
    (await client.effects.get(id).catch((error: unknown) => {
      if (!(error instanceof CertezaError && error.code === 'not_found')) throw error
    }))
  // Retention has deleted it, so nobody will ever know.
  if (!effect) return { status: 'abandoned', effect: id, open: false }
  const { certainty, state, replacedBy, error } = effect
  if (replacedBy && certainty !== 'confirmed') return lastWord(client, unknown, replacedBy)
  const report = { ...reportOf(certainty, error), effect: id, open: certainty === 'unknown' }
  if (state === 'closed') return report.open ? { ...report, status: 'abandoned' } : report
  return report.open && state !== 'sending' ? report : { status: 'sending', effect: id, open: true }
}

/** People and callbacks settle doubts in the ledger. This brings the visits up to it, before a read. */
export async function followLedger(
  { client, database }: Store,
  tenant: string,
  of: { journey?: string; guest?: string; id?: string },
): Promise<void> {
  const where = new Conditions()
    .add('v.doubt_of = ?', tenant)
    .add('e.journey = ?', of.journey)
    .add('e.guest = ?', of.guest)
    .add('e.id = ?', of.id)
  const doubts = await database.read<Doubt>(
    `SELECT v.enrollment, v.step, v.effect, v.status FROM certeza.visits v JOIN certeza.enrollments e ON e.id = v.enrollment
     WHERE ${where} AND v.effect IS NOT NULL ORDER BY v.effect`,
    where.values,
  )
  if (!doubts[0]) return
  const unknown = await unknownEffects(client, doubts[0].effect)
  const changes: (Report & { enrollment: string; step: string; was: string })[] = []
  for (const { enrollment, step, effect: was, status } of doubts) {
    const word = await lastWord(client, unknown, was)
    if (word.status !== status || !word.open) changes.push({ ...word, enrollment, step, was })
  }
  if (changes.length === 0) return
  await database.transaction(async (sql) => {
    const ids = changes.map(({ enrollment }) => enrollment)
    // The revision makes a run plan again, if it is about to end on what it knew before.
    await sql.rows(
      'UPDATE certeza.enrollments SET revision = revision + 1 WHERE id = ANY ($1::uuid[])',
      [ids],
    )
    await sql.rows(
      `UPDATE certeza.visits v SET status = c.status, reason = c.reason, detail = c.detail, effect = c.effect,
                                   doubt_of = CASE WHEN c.open THEN doubt_of END
       FROM jsonb_to_recordset($1::jsonb) c (enrollment uuid, step text, was uuid, status text, reason text, detail text, effect uuid, open boolean)
       WHERE v.enrollment = c.enrollment AND v.step = c.step AND v.effect = c.was AND v.doubt_of IS NOT NULL`,
      [JSON.stringify(changes)],
    )
    await sql.rows(
      `UPDATE certeza.enrollments e
       SET status = CASE WHEN EXISTS (SELECT FROM certeza.visits WHERE enrollment = e.id AND status = 'failed') THEN 'failed' ELSE 'completed' END
       WHERE id = ANY ($1::uuid[]) AND status IN ('completed', 'failed') AND reason IS NULL`,
      [ids],
    )
  })
}
