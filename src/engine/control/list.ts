import { checkDate, checkFlag, checkName, checkOneOf, checkOptions } from '../../core/options.ts'
import type { Database } from '../../store/database.ts'
import { newestIds } from '../../store/newest.ts'
import type { Page, PageOptions } from '../../store/page.ts'
import { type Confinement, checkId, tenantFilter } from '../runs/locate.ts'
import { type RunQuery, runListing, sourcesOf } from './list-sources.ts'
import { type RunInfo, runInfos } from './run-info.ts'
import { type RunStatus, STATUSES } from './status.ts'

export interface RunFilter extends PageOptions {
  tenant?: string
  workflow?: string
  status?: RunStatus
  key?: string
  /** The runs that this one started. */
  parent?: string
  /** Runs with an unresolved effect, their own or a child's. */
  inDoubt?: boolean
  /** Created at this time or later. */
  since?: Date
  /** Created before this time. */
  until?: Date
}

const BYTES = `(SELECT octet_length(input) FROM certeza.runs WHERE id = asked.id)
  + coalesce((SELECT octet_length(output) FROM certeza.run_ends WHERE run_id = asked.id), 0)`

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
    'since',
    'until',
    'limit',
    'cursor',
  ])
  const { status, since, until } = filter
  const query = queryOf(tenant, filter)
  const created = {
    since: since === undefined ? undefined : checkDate('since', since),
    until: until === undefined ? undefined : checkDate('until', until),
  }
  const asked = { ...query, sources: sourcesOf(query) }
  const { items, next } = await newestIds(database, runListing, BYTES, asked, filter, created)
  const runs = await database.patiently(() => runInfos(database, items))
  // One may have moved on between the two reads.
  return { items: runs.filter((run) => status === undefined || run.status === status), next }
}

function queryOf(tenant: Confinement, filter: RunFilter): RunQuery {
  const { workflow, status, key, parent, inDoubt } = filter
  const query: RunQuery = { tenant: tenantFilter(tenant, filter.tenant) }
  if (workflow !== undefined) query.workflow = checkName('workflow', workflow)
  if (status !== undefined) query.status = checkOneOf('status', status, STATUSES)
  if (key !== undefined) query.key = checkName('key', key)
  if (parent !== undefined) query.parent = checkId('run', parent)
  if (inDoubt !== undefined) query.inDoubt = checkFlag('inDoubt', inDoubt)
  return query
}
