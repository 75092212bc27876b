import type { Database } from '../../store/database.ts'
import { type Page, toPage } from '../../store/page.ts'
import { type Host, perHost } from '../module.ts'

const MOST_REMEMBERED = 10_000

const recordedBy = perHost(() => new Set<string>())

/** A tenant exists from its first use, which need not be a run. */
export async function recordTenant(host: Host, tenant: string): Promise<void> {
  const recorded = recordedBy(host)
  if (recorded.has(tenant)) return
  await host.database.read('INSERT INTO certeza.tenants VALUES ($1) ON CONFLICT DO NOTHING', [
    tenant,
  ])
  if (recorded.size >= MOST_REMEMBERED) recorded.clear()
  recorded.add(tenant)
}

export async function listTenants(
  database: Database,
  limit: number,
  after = '',
): Promise<Page<{ name: string }>> {
  // One index seek for each tenant, however many runs it has.
  const rows = await database.read<{ name: string }>(
    `WITH RECURSIVE running (name) AS (
       SELECT min(tenant) FROM certeza.runs WHERE tenant > $1
       UNION ALL
       SELECT (SELECT min(tenant) FROM certeza.runs WHERE tenant > name) FROM running WHERE name IS NOT NULL)
     (SELECT name FROM running WHERE name IS NOT NULL LIMIT $2)
     UNION (SELECT tenant FROM certeza.tenants WHERE tenant > $1 ORDER BY tenant LIMIT $2)
     ORDER BY name LIMIT $2`,
    [after, limit + 1],
  )
  return toPage(rows, limit, ({ name }) => name)
}
