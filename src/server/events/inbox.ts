import { newId } from '../../core/ids.ts'
import type { Database } from '../../store/database.ts'
import type { ServiceEvent } from './event.ts'

export const MOST_TAKEN = 1000
const LEASE = `statement_timestamp() + interval '30 seconds'`

export type News = { tenant: string } & (
  | { topic: string; event: null }
  | { topic: null; event: ServiceEvent }
)

/** One process's place in the database, where triggers leave what its streams want to hear. */
export class Inbox {
  readonly #database: Database
  readonly #process = newId()

  constructor(database: Database) {
    this.#database = database
  }

  /** All that is written from now on is heard. */
  async listen(tenant: string, types: readonly string[]): Promise<void> {
    await this.#database.read(
      `INSERT INTO certeza.stream_listeners AS l VALUES ($1, $2, $3, ${LEASE})
       ON CONFLICT (tenant, process) DO UPDATE SET events = ARRAY(SELECT DISTINCT unnest(l.events || excluded.events))`,
      [tenant, this.#process, types],
    )
  }

  async leave(tenants: string[]): Promise<void> {
    await this.#database.rows(
      'DELETE FROM certeza.stream_listeners WHERE process = $1 AND tenant = ANY ($2)',
      [this.#process, tenants],
    )
  }

  /** Gives the tenants that have been listened to without a gap. */
  async renew(): Promise<string[]> {
    const renewed = await this.#database.rows<{ tenant: string }>(
      `UPDATE certeza.stream_listeners SET expires_at = ${LEASE}
       WHERE process = $1 AND expires_at > statement_timestamp() RETURNING tenant`,
      [this.#process],
    )
    return renewed.map(({ tenant }) => tenant)
  }

  take(): Promise<News[]> {
    return this.#database.rows<News>(
      `WITH taken AS (
         DELETE FROM certeza.stream_inbox WHERE process = $1 AND seq = ANY (ARRAY(
           SELECT seq FROM certeza.stream_inbox WHERE process = $1 ORDER BY seq LIMIT ${MOST_TAKEN})) RETURNING *)
       SELECT tenant, topic, event FROM taken ORDER BY seq`,
      [this.#process],
    )
  }
}
