import { checkFlag, checkName, checkOneOf, checkOptions } from '../../core/options.ts'
import type { Database } from '../../store/database.ts'
import {
  Conditions,
  idCursor,
  type Page,
  type PageOptions,
  pageLimit,
  toPage,
} from '../../store/page.ts'
import { UNRESOLVED } from '../effects/stats.ts'
import { type Confinement, checkId, tenantFilter } from '../runs/locate.ts'
import { type RunInfo, runInfos } from './run-info.ts'
import { LIVE_STATUS, LIVE_STATUSES, type RunStatus, STATUSES } from './status.ts'

export interface RunFilter extends PageOptions {
  tenant?: string
  workflow?: string
  status?: RunStatus
  key?: string
  /** The runs that this one started. */
  parent?: string
  /** Runs with an unresolved effect, their own or a child's. */
  inDoubt?: boolean
}

const IN_DOUBT = `
  WITH RECURSIVE doubters (id) AS (
    SELECT l.run_id FROM certeza.effects e JOIN certeza.effect_links l ON l.effect_id = e.id WHERE ${UNRESOLVED}
    UNION SELECT child.parent_id FROM doubters JOIN certeza.runs child USING (id) WHERE child.attached)
  SELECT id FROM doubters`

export async function listRuns(
  database: Database,
  tenant: Confinement,
  filter: RunFilter,
): Promise<Page<RunInfo>> {
  checkOptions('runs.list', filter, [
    'tenant',
    'workflow',
    'status',
    'key',
    'parent',
    'inDoubt',
    'limit',
    'cursor',
  ])
  const { status } = filter
  const limit = pageLimit(filter)
  const where = conditionsOf(tenant, filter)
  const rows = await database.read<{ id: string }>(
    `SELECT r.id FROM certeza.runs r WHERE ${where} ORDER BY r.id DESC LIMIT ${limit + 1}`,
    where.values,
  )
  const { items, next } = toPage(rows, limit, ({ id }) => id)
  const ids = items.map(({ id }) => id)
  const runs = await database.patiently(() => runInfos(database, ids))
  // One may have moved on between the two reads.
  return { items: runs.filter((run) => status === undefined || run.status === status), next }
}

function conditionsOf(tenant: Confinement, filter: RunFilter): Conditions {
  const { workflow, status, key, parent, inDoubt } = filter
  const where = new Conditions()
    .add('r.tenant = ?', tenantFilter(tenant, filter.tenant))
    .add('r.id < ?', idCursor(filter))
  if (workflow !== undefined) where.add('r.workflow = ?', checkName('workflow', workflow))
  if (key !== undefined) where.add('r.key = ?', checkName('key', key))
  if (parent !== undefined) where.add('r.parent_id = ?', checkId('run', parent))
  if (inDoubt !== undefined)
    where.always(`r.id ${checkFlag('inDoubt', inDoubt) ? '' : 'NOT'} IN (${IN_DOUBT})`)
  if (status !== undefined) {
    checkOneOf('status', status, STATUSES)
    const runs = LIVE_STATUSES.some((live) => live === status)
      ? `SELECT q.id, q.tenant FROM certeza.queue q WHERE ${LIVE_STATUS} = ?`
      : 'SELECT run_id, tenant FROM certeza.run_ends WHERE status = ?'
    where.add(`(r.id, r.tenant) IN (${runs})`, status)
  }
  return where
}
