import type { Database } from '../../store/database.ts'
import { idCursor, type Page, type PageOptions, pageLimit, toPage } from '../../store/page.ts'

export interface LiveWorker {
  id: string
  host: string
  concurrency: number
  startedAt: Date
  workflows: { name: string; version: number }[]
  effects: string[]
}

/** Oldest first. */
export async function liveWorkers(
  database: Database,
  page: PageOptions,
): Promise<Page<LiveWorker>> {
  const limit = pageLimit(page)
  const rows = await database.read<LiveWorker>(
    `SELECT id, host, concurrency, started_at AS "startedAt",
       to_jsonb(ARRAY(SELECT jsonb_build_object('name', part[1], 'version', part[2]::int)
                      FROM unnest(lanes) lane, regexp_matches(lane, '^run:(.*)@([0-9]+)$') part
                      ORDER BY part[1] COLLATE "C", part[2]::int)) AS workflows,
       to_jsonb(ARRAY(SELECT part[1] FROM unnest(lanes) lane, regexp_matches(lane, '^effect:(.*)$') part
                      ORDER BY part[1] COLLATE "C")) AS effects
     FROM certeza.workers WHERE expires_at > certeza.now() AND (id > $1) IS NOT FALSE ORDER BY id LIMIT $2`,
    [idCursor(page) ?? null, limit + 1],
  )
  return toPage(rows, limit, ({ id }) => id)
}
