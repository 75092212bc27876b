import { CertezaError, RunEnded, show } from '../../core/errors.ts'
import { isId } from '../../core/ids.ts'
import { checkName, invalidOption } from '../../core/options.ts'
import type { Sql } from '../../store/database.ts'
import { IS_RUN } from '../queue/lanes.ts'

/** The tenant that a caller is confined to, or undefined for all of them. */
export type Confinement = string | undefined

export const DEFAULT_TENANT = 'default'

export function notFound(what: 'run' | 'effect' | 'task', id: unknown): CertezaError {
  return new CertezaError(
    'not_found',
    `There is no ${what} with the id ${show(id)}. Check the id and the tenant; retention may have deleted it.`,
  )
}

/** Ids are compared as text in places, so they are brought to one spelling. */
export function checkId(what: 'run' | 'effect' | 'task', id: string): string {
  if (!isId(id)) throw notFound(what, id)
  return id.toLowerCase()
}

/** The tenant filter of a list: a confined caller may only name its own. */
export function tenantFilter(confined: Confinement, asked: string | undefined): Confinement {
  if (asked === undefined) return confined
  if (confined === undefined || confined === asked) return checkName('tenant', asked)
  throw invalidOption('tenant', asked, `no tenant, since this handle is confined to "${confined}"`)
}

export interface LiveRun {
  id: string
  state: string
  fence: number
  cancelled: boolean
  paused: unknown
}

/** Locks the queue row of a run, or says why there is none. `verb` is as in "cannot be paused". */
export async function lockLiveRun(
  sql: Sql,
  tenant: Confinement,
  id: string,
  verb: string,
): Promise<LiveRun> {
  const values = [checkId('run', id), tenant ?? null]
  const [live] = await sql.rows<LiveRun>(
    `SELECT id, state, fence, cancelled, paused FROM certeza.queue q
     WHERE id = $1 AND tenant = coalesce($2, tenant) AND ${IS_RUN} FOR UPDATE`,
    values,
  )
  if (live) return live
  const [ended] = await sql.rows<{ status: string }>(
    'SELECT status FROM certeza.run_ends WHERE run_id = $1 AND tenant = coalesce($2, tenant)',
    values,
  )
  throw ended ? runEnded(id, ended.status, verb) : notFound('run', id)
}

export function runEnded(id: string, status: string, verb: string): RunEnded {
  return new RunEnded(`Run ${id} has already ended (${status}), so it cannot be ${verb}.`)
}
