import type { Sql } from '../../store/database.ts'

/** `certeza.` becomes the schema's name, so installations that share a database do not meet. */
export const lockOf = (what: string): string =>
  `pg_advisory_xact_lock(hashtextextended('certeza.journeys ' || ${what}, 0))`

/**
 * Whoever changes a tenant's guests, or what enrolls them, holds this until their commit. One lock
 * cannot deadlock, and under it a duplicate is decided on rows that no other server is changing.
 */
export async function lockTenant(sql: Sql, tenant: string): Promise<void> {
  await sql.rows(`SELECT FROM ${lockOf('$1')}`, [tenant])
}
