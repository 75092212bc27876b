import { decode, type Encoded } from '../../core/codec.ts'
import { CertezaError } from '../../core/errors.ts'
import { checkName, checkOneOf, checkOptions } from '../../core/options.ts'
import type { Database, Sql } from '../../store/database.ts'
import type { Connection } from '../../store/driver.ts'
import { newestIds } from '../../store/newest.ts'
import type { Page, PageOptions } from '../../store/page.ts'
import { type Author, checkAuthor } from '../runs/author.ts'
import { type Confinement, checkId, notFound, tenantFilter } from '../runs/locate.ts'
import { type Closing, closeTask, OVERDUE } from './close.ts'
import { STATUS, taskListing } from './listing.ts'
import { TASK_STATUSES } from './status.ts'

export interface Task {
  id: string
  tenant: string
  runId: string
  step: string
  title: string
  choices: string[]
  payload: unknown
  status: (typeof TASK_STATUSES)[number]
  choice: string | null
  by: string | null
  note: string | null
  /** When it was decided, withdrawn or expired. */
  at: Date | null
  createdAt: Date
  expiresAt: Date | null
}

export interface TaskFilter extends PageOptions {
  tenant?: string
  status?: Task['status']
  runId?: string
}

export interface Tasks {
  get(id: string): Promise<Task>
  /** Newest first. */
  list(filter?: TaskFilter): Promise<Page<Task>>
  /** Refused if the task has been decided, withdrawn or has expired. */
  decide(
    id: string,
    decision: { choice: string; by: string; note?: string; transaction?: Connection },
  ): Promise<Task>
  /** Closes the task undecided. Its run goes on with the status `withdrawn`. */
  withdraw(id: string, options?: Author & { transaction?: Connection }): Promise<Task>
}

const SELECT = `SELECT id, tenant, run_id AS "runId", step, title, choices, payload, ${STATUS} AS status,
  choice, author AS by, note, CASE WHEN ${OVERDUE} THEN expires_at ELSE closed_at END AS at,
  created_at AS "createdAt", expires_at AS "expiresAt"
  FROM certeza.tasks`

const BYTES = '(SELECT octet_length(payload) FROM certeza.tasks WHERE id = asked.id)'

const decoded = (row: Task): Task => ({ ...row, payload: decode(row.payload as Encoded) })

export function tasksOf(database: Database, tenant: Confinement): Tasks {
  async function get(sql: Sql, id: string): Promise<Task> {
    const [row] = await sql.rows<Task>(
      `${SELECT} WHERE id = $1 AND tenant = coalesce($2, tenant)`,
      [checkId('task', id), tenant ?? null],
    )
    if (!row) throw notFound('task', id)
    return decoded(row)
  }

  function close(id: string, closing: Closing, transaction?: Connection): Promise<Task> {
    return database.transaction(async (sql) => {
      const { choices, title } = await get(sql, id)
      if (closing.status === 'decided') {
        checkOneOf(`The choice for "${title}"`, closing.choice as string, choices)
      }
      const closed = await closeTask(sql, id, closing)
      const task = await get(sql, id)
      if (!closed) throw alreadyClosed(task)
      return task
    }, transaction)
  }

  return {
    get: (id) => database.patiently(() => get(database, id)),

    async list(filter = {}) {
      checkOptions('tasks.list', filter, ['tenant', 'status', 'runId', 'limit', 'cursor'])
      const { status, runId } = filter
      const query = {
        tenant: tenantFilter(tenant, filter.tenant),
        runId: runId === undefined ? undefined : checkId('run', runId),
        status: status === undefined ? undefined : checkOneOf('status', status, TASK_STATUSES),
      }
      const { items, next } = await newestIds(database, taskListing, BYTES, query, filter)
      const rows = await database.read<Task>(
        `${SELECT} WHERE id = ANY ($1::uuid[]) ORDER BY created_at DESC, id DESC`,
        [items],
      )
      // One may have been closed between the two reads.
      return { items: rows.filter((row) => !status || row.status === status).map(decoded), next }
    },

    async decide(id, decision) {
      checkOptions('tasks.decide', decision, ['choice', 'by', 'note', 'transaction'])
      checkName('by, the author of the decision,', decision.by)
      const closing = {
        status: 'decided',
        choice: decision.choice,
        ...checkAuthor(decision),
      } as const
      return close(id, closing, decision.transaction)
    },

    async withdraw(id, options = {}) {
      checkOptions('tasks.withdraw', options, ['by', 'note', 'transaction'])
      return close(id, { status: 'withdrawn', ...checkAuthor(options) }, options.transaction)
    },
  }
}

function alreadyClosed({ title, status, choice, by, note, at }: Task): CertezaError {
  const what = status === 'expired' ? 'expired' : `was already ${status}`
  const how = `${choice === null ? '' : ` as "${choice}"`}${by === null ? '' : ` by ${by}`}`
  const when = at?.toISOString()
  const why = status === 'withdrawn' && note ? ` (${note})` : ''
  return new CertezaError(
    'conflict',
    `Task "${title}" ${what}${how} at ${when}${why}. That stands.`,
  )
}
