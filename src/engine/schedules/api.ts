import { decode, type Encoded } from '../../core/codec.ts'
import { CertezaError } from '../../core/errors.ts'
import { checkName, checkOneOf, checkOptions, checkText } from '../../core/options.ts'
import type { Database, Sql } from '../../store/database.ts'
import { fittingLimit, type Page, type PageOptions, pageLimit, toPage } from '../../store/page.ts'
import { newRun } from '../runs/start-options.ts'
import type { Workflow } from '../runs/workflow.ts'
import { MISSED, OVERLAP, ticksOf } from './ticks.ts'

export interface ScheduleOptions<Given = unknown> {
  name: string
  workflow: Workflow<Given, unknown> | string
  input?: NoInfer<Given>
  /** Five fields, or six with seconds first. */
  cron: string
  /** Default UTC. */
  timeZone?: string
  /** Of the ticks that no worker was there for, fire the `latest` (default), none (`skip`) or `all`. */
  missed?: (typeof MISSED)[number]
  /** While the last run is live, `skip` the tick (default), `coalesce` ticks into one more, or `allow` both. */
  overlap?: (typeof OVERLAP)[number]
}

export interface Schedule extends Required<Omit<ScheduleOptions, 'workflow'>> {
  tenant: string
  workflow: string
  version: number
  paused: boolean
  nextAt: Date | null
  lastAt: Date | null
  lastRunId: string | null
  lastSkippedAt: Date | null
}

/** One tenant's cron schedules. */
export interface Schedules {
  /** Creates or replaces it. Setting the same times again, as at every start-up, loses no tick. */
  set<Given>(options: ScheduleOptions<Given>): Promise<Schedule>
  get(name: string): Promise<Schedule>
  list(options?: PageOptions): Promise<Page<Schedule>>
  pause(name: string): Promise<Schedule>
  /** Ticks that fell in the pause are not made up. */
  resume(name: string): Promise<Schedule>
  delete(name: string): Promise<void>
}

const COLUMNS = `tenant, name, workflow, version, input, cron, time_zone AS "timeZone", missed, overlap, paused,
  next_at AS "nextAt", last_at AS "lastAt", last_run_id AS "lastRunId", last_skipped_at AS "lastSkippedAt"`
const ONE = 'tenant = $1 AND name = $2'

const decoded = (row: Schedule): Schedule => ({ ...row, input: decode(row.input as Encoded) })

export function schedulesOf(
  database: Database,
  tenant: string,
  resolve: (workflow: Workflow | string) => Workflow,
): Schedules {
  async function one(name: string, text: string, more: unknown[] = []): Promise<Schedule> {
    const [row] = await database.read<Schedule>(text, [
      tenant,
      checkName("A schedule's name", name),
      ...more,
    ])
    if (row) return decoded(row)
    throw new CertezaError(
      'not_found',
      `There is no schedule "${name}". Create it with schedules.set.`,
    )
  }
  const get = (name: string): Promise<Schedule> =>
    one(name, `SELECT ${COLUMNS} FROM certeza.schedules WHERE ${ONE}`)

  return {
    get,

    async set(options) {
      checkOptions('schedules.set', options, [
        'name',
        'workflow',
        'input',
        'cron',
        'timeZone',
        'missed',
        'overlap',
      ])
      const { name, cron, timeZone = 'UTC', missed = 'latest', overlap = 'skip' } = options
      checkRules(checkOneOf('missed', missed, MISSED), checkOneOf('overlap', overlap, OVERLAP))
      const nextAt = await firstTick(
        database,
        checkText('cron', cron, 1000),
        checkName('timeZone', timeZone),
      )
      if (!nextAt) throw new CertezaError('invalid_option', `cron "${cron}" names no time to come.`)
      const { workflow, version, input } = await newRun(resolve(options.workflow), options.input, {
        tenant,
        priority: 0,
      })
      return one(
        name,
        `INSERT INTO certeza.schedules AS s (tenant, name, workflow, version, input, cron, time_zone, missed, overlap, next_at)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)
         ON CONFLICT (tenant, name) DO UPDATE SET (workflow, version, input, cron, time_zone, missed, overlap) = ($3, $4, $5, $6, $7, $8, $9),
           next_at = CASE WHEN s.paused OR (s.cron, s.time_zone) = ($6, $7) THEN s.next_at ELSE $10 END
         RETURNING ${COLUMNS}`,
        [workflow, version, input, cron, timeZone, missed, overlap, nextAt],
      )
    },

    async list(options = {}) {
      checkOptions('schedules.list', options, ['limit', 'cursor'])
      const asked = pageLimit(options)
      const values = [tenant, options.cursor ? checkName('cursor', options.cursor) : '']
      const from = 'FROM certeza.schedules WHERE tenant = $1 AND name > $2 ORDER BY name'
      const sizes = `SELECT row_number() OVER (ORDER BY name) AS n, octet_length(input) AS bytes ${from} LIMIT ${asked}`
      const limit = await fittingLimit(database, asked, sizes, values)
      const rows = await database.read<Schedule>(
        `SELECT ${COLUMNS} ${from} LIMIT ${limit + 1}`,
        values,
      )
      return toPage(rows.map(decoded), limit, ({ name }) => name)
    },

    pause: (name) =>
      one(
        name,
        `UPDATE certeza.schedules SET paused = true, next_at = NULL WHERE ${ONE} RETURNING ${COLUMNS}`,
      ),

    async resume(name) {
      const { cron, timeZone } = await get(name)
      return one(
        name,
        `UPDATE certeza.schedules SET paused = false, next_at = coalesce(next_at, $3) WHERE ${ONE} RETURNING ${COLUMNS}`,
        [await firstTick(database, cron, timeZone)],
      )
    },

    async delete(name) {
      await database.read(`DELETE FROM certeza.schedules WHERE ${ONE}`, [
        tenant,
        checkName("A schedule's name", name),
      ])
    },
  }
}

function checkRules(missed: string, overlap: string): void {
  if (missed !== 'all' || overlap === 'allow') return
  throw new CertezaError(
    'invalid_option',
    "missed: 'all' starts the missed ticks together, so it needs overlap: 'allow'.",
  )
}

async function firstTick(sql: Sql, cron: string, timeZone: string): Promise<Date | null> {
  const next = await ticksOf(cron, timeZone)
  const [clock] = await sql.rows<{ now: Date }>('SELECT certeza.now() AS now')
  return next(clock?.now as Date)
}
