import { CertezaError } from '../../core/errors.ts'
import { checkName, checkOptions } from '../../core/options.ts'
import type { Database, Sql } from '../../store/database.ts'
import { badCursor, type Page, type PageOptions, pageLimit, toPage } from '../../store/page.ts'
import { routine } from '../../store/routine.ts'
import type { Confinement } from '../runs/locate.ts'
import { ORDERED_LINE, WAITING } from './order.ts'

export interface CapacityState {
  name: string
  slots: number | null
  rate: { count: number; perMs: number } | null
  /** Slots taken, and the length of the line, over all tenants. */
  inUse: number
  waiting: number
  /** Set while a provider's "no room" holds the line. */
  heldUntil: Date | null
}

export interface PlaceInLine {
  /** From 1: its place if nobody else arrives. */
  position: number
  tenant: string
  runId: string
  step: string
}

/** A capacity appears when it is first used. */
export interface Capacities {
  get(name: string): Promise<CapacityState>
  list(options?: PageOptions): Promise<Page<CapacityState>>
  /** Who waits, in order. A confined handle sees only its own tenant's places. */
  line(name: string, options?: PageOptions): Promise<Page<PlaceInLine>>
}

const SELECT = `SELECT name, slots,
  CASE WHEN rate_count IS NOT NULL THEN jsonb_build_object('count', rate_count, 'perMs', rate_per_ms) END AS rate,
  (SELECT count(*) FROM certeza.capacity_tickets WHERE capacity = c.name AND expires_at > certeza.now()) AS "inUse",
  (SELECT count(*) FROM ${WAITING('c.name')}) AS waiting,
  CASE WHEN held_until > certeza.now() THEN held_until END AS "heldUntil"
  FROM certeza.capacities c`

export interface TicketPosition {
  job: string
  step: string
  capacity: string
  position: number
}

const readPositions = routine<string[], TicketPosition[]>(
  'read_positions',
  `DECLARE ids uuid[] := ARRAY(SELECT jsonb_array_elements_text(p)::uuid);
   BEGIN
     RETURN (
       SELECT coalesce(jsonb_agg(jsonb_build_object(
         'job', line.job_id, 'step', line.step, 'capacity', used.capacity, 'position', line.position)), '[]')
       FROM (SELECT DISTINCT capacity FROM certeza.capacity_tickets WHERE job_id = ANY (ids) AND state || '' = 'waiting') used,
         LATERAL (${ORDERED_LINE('used.capacity')}) line
       WHERE line.job_id = ANY (ids));
   END`,
)

export function positionsOf(sql: Sql, jobIds: string[]): Promise<TicketPosition[]> {
  return jobIds.length === 0 ? Promise.resolve([]) : sql.call(readPositions, jobIds)
}

export function capacitiesOf(database: Database, tenant: Confinement): Capacities {
  const api: Capacities = {
    async get(name) {
      const [state] = await database.read<CapacityState>(`${SELECT} WHERE name = $1`, [
        checkName("A capacity's name", name),
      ])
      if (state) return state
      throw new CertezaError('not_found', `No step or effect has used a capacity named "${name}".`)
    },

    async list(options = {}) {
      checkOptions('capacities.list', options, ['limit', 'cursor'])
      const limit = pageLimit(options)
      const rows = await database.read<CapacityState>(
        `${SELECT} WHERE name > $1 ORDER BY name LIMIT ${limit + 1}`,
        [options.cursor ? checkName('cursor', options.cursor) : ''],
      )
      return toPage(rows, limit, ({ name }) => name)
    },

    async line(name, options = {}) {
      checkOptions('capacities.line', options, ['limit', 'cursor'])
      const limit = pageLimit(options)
      const after = options.cursor ?? '0'
      if (!/^\d{1,9}$/.test(after)) throw badCursor(after)
      await api.get(name)
      const rows = await database.read<PlaceInLine>(
        `SELECT position, line.tenant, coalesce(e.run_id, job_id) AS "runId", coalesce(e.step, line.step) AS step
         FROM (${ORDERED_LINE('$1')}) line LEFT JOIN certeza.effects e ON e.id = job_id
         WHERE line.tenant = coalesce($2, line.tenant) AND position > $3 ORDER BY position LIMIT ${limit + 1}`,
        [name, tenant ?? null, after],
      )
      return toPage(rows, limit, ({ position }) => String(position))
    },
  }
  return api
}
