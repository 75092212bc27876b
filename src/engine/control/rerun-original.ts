import { CertezaError } from '../../core/errors.ts'
import type { StoredError } from '../../core/stored-error.ts'
import type { Sql } from '../../store/database.ts'
import { CLEANED_UP } from '../runs/cleaned-up.ts'
import { WITH_DESCENDANTS } from '../runs/family.ts'
import type { Ending } from '../runs/finish.ts'
import { type Confinement, checkId, notFound } from '../runs/locate.ts'
import type { NewRun } from '../runs/start.ts'

/** An ended run, with all that its rerun inherits. */
export interface Original extends Omit<NewRun, 'lane'> {
  status: Ending['status']
  error: StoredError | null
}

type Row = Omit<Original, 'status'> & {
  status: Original['status'] | null
  rerunBy: string | null
  rootRetained: boolean
}

/** Gives the run if it can be rerun, and keeps others from doing so until the commit. */
export async function lockOriginal(sql: Sql, tenant: Confinement, id: string): Promise<Original> {
  const values = [checkId('run', id), tenant ?? null]
  // The family's first run is the lock, which retention takes too.
  await sql.rows(
    `SELECT FROM certeza.runs WHERE id = (
       SELECT coalesce(root_id, id) FROM certeza.runs WHERE id = $1 AND tenant = coalesce($2, tenant))
     FOR UPDATE`,
    values,
  )
  const [row] = await sql.rows<Row>(
    `SELECT r.id, r.tenant, r.workflow, version, input, priority, rule, key, shielded,
            parent_id AS "parentId", parent_step AS "parentStep", origin_id AS "originId",
            coalesce(scope, r.id) AS scope, coalesce(root_id, r.id) AS "rootId", e.status, e.error,
            (SELECT id FROM certeza.runs WHERE rerun_of = r.id) AS "rerunBy",
            root_id IS NULL OR EXISTS (SELECT FROM certeza.runs WHERE id = r.root_id) AS "rootRetained"
     FROM certeza.runs r LEFT JOIN certeza.run_ends e ON e.run_id = r.id
     WHERE r.id = $1 AND r.tenant = coalesce($2, r.tenant)`,
    values,
  )
  if (!row) throw notFound('run', id)
  const { status, rerunBy, rootRetained, ...run } = row
  if (status === null) throw refused(id, 'it has not ended. Wait for it, or cancel it first')
  if (rerunBy) throw refused(id, `run ${rerunBy} already reruns it. Rerun the newest of them`)
  if (!rootRetained) {
    throw refused(id, 'retention has begun to delete its family, so effects could be repeated')
  }
  return { ...run, status }
}

/** The key follows the newest run, so that signals and repeated starts reach it. */
export async function handOverKey(
  sql: Sql,
  { id, tenant, workflow, rule, key }: Original,
  rerunId: string,
): Promise<void> {
  if (!rule) return
  const values = [tenant, workflow, rule, key, rerunId]
  if (rule !== 'coalesce') {
    await sql.rows(
      `UPDATE certeza.run_keys SET run_id = $5
       WHERE (tenant, workflow, rule, key, run_id) = ($1, $2, $3, $4, $6)`,
      [...values, id],
    )
    return
  }
  const taken = await sql.rows(
    `INSERT INTO certeza.run_keys (tenant, workflow, rule, key, run_id) VALUES ($1, $2, $3, $4, $5)
     ON CONFLICT DO NOTHING RETURNING 1`,
    values,
  )
  if (taken.length === 0) {
    throw refused(id, `another run holds its coalesce key "${key}". Wait for that one to end`)
  }
}

function refused(id: string, why: string): CertezaError {
  return new CertezaError('conflict', `Run ${id} cannot be rerun: ${why}.`)
}

/** Going on from where a run stopped would build on work that its cleanup, or a child's, has undone. */
export async function refuseIfCleanedUp(sql: Sql, id: string): Promise<void> {
  const [undone] = await sql.rows<{ id: string }>(
    `${WITH_DESCENDANTS('SELECT $1::uuid')}
     SELECT id FROM family JOIN certeza.run_ends ON run_id = id
     WHERE status <> 'completed' AND ${CLEANED_UP('family.id')} LIMIT 1`,
    [id],
  )
  if (!undone) return
  const whose = undone.id === id ? 'its cleanup' : `the cleanup of its child ${undone.id}`
  throw refused(
    id,
    `${whose} may have undone earlier steps. Start a new run, or name a step in \`from\``,
  )
}
