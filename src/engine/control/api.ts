import { checkFlag, checkInteger, checkOptions, checkText } from '../../core/options.ts'
import type { Database, Sql } from '../../store/database.ts'
import type { Connection } from '../../store/driver.ts'
import type { Page, PageOptions } from '../../store/page.ts'
import { type Author, checkAuthor } from '../runs/author.ts'
import { type Confinement, checkId, notFound } from '../runs/locate.ts'
import { cancelRun } from './cancel.ts'
import { type HistoryEvent, readHistory } from './history.ts'
import { listRuns, type RunFilter } from './list.ts'
import { pauseRun, resumeRun } from './pause.ts'
import { type Rerun, rerunRun } from './rerun.ts'
import { type RunInfo, runInfos } from './run-info.ts'

type InTransaction = { transaction?: Connection }

export interface Runs {
  get(id: string): Promise<RunInfo>
  /** Newest first. */
  list(filter?: RunFilter): Promise<Page<RunInfo>>
  /** Oldest first, up to 1000 events to a page. */
  history(id: string, options?: PageOptions): Promise<Page<HistoryEvent>>
  /**
   * Aborts its steps, reaches its children, withdraws its tasks, and throws `Cancelled` in it. With
   * `cleanup: false` it ends at once instead, and none of its code runs.
   */
  cancel(id: string, options?: ControlOptions): Promise<RunInfo>
  /** Steps in flight finish; no step or send begins until it is resumed. Lookups go on. */
  pause(id: string, options?: Author & InTransaction): Promise<RunInfo>
  resume(id: string, options?: Author & InTransaction): Promise<RunInfo>
  /** Makes and gives a new, linked run that reuses the steps before `from` and repeats no effect. */
  rerun(id: string, options?: Rerun & InTransaction): Promise<RunInfo>
}

type ControlOptions = Author & InTransaction & { cleanup?: boolean }
type Control = (sql: Sql, tenant: Confinement, id: string, options: ControlOptions) => Promise<void>

export function runsOf(database: Database, tenant: Confinement): Runs {
  async function get(sql: Sql, id: string): Promise<RunInfo> {
    const [run] = await runInfos(sql, [checkId('run', id)])
    if (!run || run.tenant !== (tenant ?? run.tenant)) throw notFound('run', id)
    return run
  }

  const control =
    (name: string, change: Control, ...more: 'cleanup'[]): Runs['cancel'] =>
    async (id, options = {}) => {
      checkOptions(`runs.${name}`, options, ['by', 'note', 'transaction', ...more])
      const author = checkAuthor(options)
      const { cleanup } = options
      checkFlag('cleanup', cleanup)
      return database.transaction(async (sql) => {
        await change(sql, tenant, id, cleanup === undefined ? author : { ...author, cleanup })
        return get(sql, id)
      }, options.transaction)
    }

  return {
    get: (id) => database.patiently(() => get(database, id)),
    list: (filter = {}) => listRuns(database, tenant, filter),

    async history(id, options = {}) {
      checkOptions('runs.history', options, ['limit', 'cursor'])
      const found = await database.read(
        'SELECT FROM certeza.runs WHERE id = $1 AND tenant = coalesce($2, tenant)',
        [checkId('run', id), tenant ?? null],
      )
      if (found.length === 0) throw notFound('run', id)
      return readHistory(database, id, options)
    },

    cancel: control('cancel', cancelRun, 'cleanup'),
    pause: control('pause', pauseRun),
    resume: control('resume', resumeRun),

    async rerun(id, options = {}) {
      checkOptions('runs.rerun', options, ['from', 'version', 'by', 'note', 'transaction'])
      const { from, version } = options
      if (from !== undefined) checkText('from', from, 300)
      if (version !== undefined) checkInteger('version', version, 1)
      const rerun = { from, version, ...checkAuthor(options) }
      return database.transaction(
        async (sql) => get(sql, await rerunRun(sql, tenant, id, rerun)),
        options.transaction,
      )
    },
  }
}
