import type { Sql } from '../../store/database.ts'
import { HAS_WORKER, runLane } from '../queue/lanes.ts'
import type { Workflow } from './workflow.ts'

// Long enough for a program that starts its runs first and its worker next.
const GRACE_MS = 5000

/**
 * A run that no worker can take waits in silence, and a first program then seems to hang. This
 * gives a function to call at each start, which says so on stderr, once for each workflow.
 */
export function warnIfUnattended(sql: Sql): (workflow: Workflow) => void {
  const seen = new Set<string>()
  return ({ name, version }) => {
    const lane = runLane(name, version)
    if (seen.has(lane)) return
    seen.add(lane)
    const check = async (): Promise<void> => {
      const waiting = await sql.rows(
        `SELECT FROM certeza.queue q WHERE lane = $1 AND state = 'ready' AND paused IS NULL
           AND NOT ${HAS_WORKER} LIMIT 1`,
        [lane],
      )
      if (waiting.length === 0) return
      console.error(
        `certeza: Runs of "${name}" version ${version} are queued, and no worker has that workflow. ` +
          'List it in createEngine({ workflows }) and call engine.work(), here or in another process.',
      )
    }
    // Only a hint: a database that is away or closed is reported by those who need it.
    setTimeout(() => check().catch(() => {}), GRACE_MS).unref()
  }
}
