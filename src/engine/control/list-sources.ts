import { type Listing, lengthOf, matches, newest, pageOf, type Walk } from '../../store/newest.ts'
import { routine } from '../../store/routine.ts'
import { LIVE_STATUS, LIVE_STATUSES, type RunStatus } from './status.ts'

export interface RunQuery {
  tenant?: string
  workflow?: string
  status?: RunStatus
  key?: string
  parent?: string
  inDoubt?: boolean
}

const ofRun = (column: string, id: string): string =>
  `(SELECT ${column} FROM certeza.runs WHERE id = ${id})`

/** SQL for each filter: whether the run with this id passes it. */
const CHECKS = {
  key: (id: string) => matches('key', ofRun('key', id)),
  parent: (id: string) => matches('parent', ofRun('parent_id::text', id)),
  status: (id: string) =>
    matches(
      'status',
      `coalesce((SELECT status FROM certeza.run_ends WHERE run_id = ${id}),
                (SELECT certeza.live_status(state, paused, activity) FROM certeza.queue WHERE id = ${id}))`,
    ),
  inDoubt: (id: string) =>
    matches(
      'inDoubt',
      `((SELECT true FROM certeza.run_doubts WHERE run_id = ${id} LIMIT 1) IS TRUE)::text`,
    ),
}

/** A walk whose index answers the tenant, the workflow and the filter `own`, and checks the rest. */
function source(table: string, id: string, own?: keyof typeof CHECKS, lead?: string): Walk {
  const check = Object.entries(CHECKS)
    .filter(([filter]) => filter !== own)
    .map(([, sql]) => sql(`q.${id}`))
    .join(' AND ')
  const wanted = matches('workflow', 's.workflow')
  return { table: `certeza.${table}`, id, lead, columns: ['workflow'], wanted, check }
}

// Planned on an empty table, a walk over all of a workflow's runs looks as good as one over a key's.
const APART = { collation: 'POSIX' } as const

// Of two that are both long, the earlier is walked.
const SOURCES = {
  parent: { ...source('runs', 'id', 'parent', `q.parent_id = (p->>'parent')::uuid`), ...APART },
  doubts: source('run_doubts', 'run_id', 'inDoubt'),
  key: { ...source('runs', 'id', 'key', `q.key = p->>'key'`), ...APART },
  live: source('queue', 'id', 'status', `q.workflow IS NOT NULL AND ${LIVE_STATUS} = p->>'status'`),
  ended: source('run_ends', 'run_id', 'status', `q.status = p->>'status'`),
  all: source('runs', 'id'),
}

type Source = keyof typeof SOURCES

/** The sources that could each answer this query. */
export function sourcesOf({ status, key, parent, inDoubt }: RunQuery): Source[] {
  const sources: Source[] = []
  if (status) sources.push(LIVE_STATUSES.some((live) => live === status) ? 'live' : 'ended')
  if (inDoubt) sources.push('doubts')
  if (key !== undefined) sources.push('key')
  if (parent !== undefined) sources.push('parent')
  return sources.length > 0 ? sources : ['all']
}

const LONG = 1000

const lengths = Object.entries(SOURCES).map(
  ([name, walk], place) =>
    `SELECT '${name}' AS name, ${lengthOf(walk, LONG)}, ${place} WHERE p->'sources' ? '${name}'`,
)

const pages = Object.entries(SOURCES).map(
  ([name, walk]) => `WHEN '${name}' THEN RETURN ${pageOf(newest(walk))};`,
)

/** Statistics cannot know that this key is common and that status rare, so it counts a little of each. */
export const runListing: Listing<RunQuery & { sources: Source[] }> = routine(
  'list_runs',
  `DECLARE shortest text := p #>> '{sources,0}';
   BEGIN
     IF jsonb_array_length(p->'sources') > 1 THEN
       SELECT name INTO shortest FROM (${lengths.join(' UNION ALL ')} ORDER BY 2, 3 LIMIT 1) chosen;
     END IF;
     CASE shortest ${pages.join(' ')} END CASE;
   END`,
)
