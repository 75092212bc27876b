import type { Sql } from '../../store/database.ts'
import { routine } from '../../store/routine.ts'

/** A worker's right to write for a job. It holds while the queue row has the same fence. */
export interface Ownership {
  id: string
  fence: number
}

/** A batch of writes by job id. Keyed, so that routines look rows up instead of joining. */
export type Owned<Write = unknown> = Record<string, { fence: number } & Write>

/**
 * How the jobs of a batch stand. It names only the exceptions, since an answer for each job would
 * cost both ends more than the check itself.
 */
export interface Standing {
  /** Those whose fence has moved, or that are gone. */
  lost: Record<string, true>
  /** Of the others, those that have had a message. */
  revisions: Record<string, number>
}

/** A job's revision, or undefined if it is no longer owned. */
export function revisionOf({ lost, revisions }: Standing, id: string): number | undefined {
  return lost[id] ? undefined : (revisions[id] ?? 0)
}

/** SQL: each of `jobs` as `job`, in id order, with its queue row `q` if it still has the fence. */
export const fenced = (jobs: string, locking = ''): string => `
  (SELECT * FROM jsonb_each(${jobs}) ORDER BY key COLLATE "C") job LEFT JOIN LATERAL (
    SELECT id, revision, crashes FROM certeza.queue
    WHERE id = job.key::uuid AND fence = (job.value->'fence')::int LIMIT 1 ${locking}) q ON true`

/** SQL: the Standing of the rows of `fenced`. */
export const STANDING = `jsonb_build_object(
  'lost', coalesce(jsonb_object_agg(job.key, true) FILTER (WHERE q.id IS NULL), '{}'),
  'revisions', coalesce(jsonb_object_agg(job.key, q.revision) FILTER (WHERE q.revision > 0), '{}'))`

/** Locks the queue rows, always in id order, and checks their fences. Any owned write is progress. */
export const ownJobs = routine<Owned, Standing>(
  'own_jobs',
  `DECLARE standing jsonb; recovered uuid[];
   BEGIN
     SELECT ${STANDING}, array_agg(q.id) FILTER (WHERE q.crashes > 0)
     INTO standing, recovered FROM ${fenced('p', 'FOR UPDATE')};
     IF recovered IS NOT NULL THEN
       UPDATE certeza.queue SET crashes = 0 WHERE id = ANY (recovered);
     END IF;
     RETURN standing;
   END`,
)

/** Locks one job for the rest of the transaction, if it is still owned. */
export async function ownJob(sql: Sql, { id, fence }: Ownership): Promise<boolean> {
  return !(await sql.call(ownJobs, { [id]: { fence } })).lost[id]
}

/** SQL: how every routine that writes for owners begins. What follows uses its variables. */
export const DECLARE_OWNERS = `DECLARE standing jsonb := ${ownJobs}(p); lost jsonb := standing->'lost';`

/** SQL: the ids of the jobs that are still owned. */
export const OWNED_IDS = 'ARRAY(SELECT id::uuid FROM jsonb_object_keys(p) id WHERE NOT lost ? id)'

/** What every write by a run's owner answers. */
export interface Receipt extends Standing {
  /** The database's time, in milliseconds. */
  now: number
  /** By the `ref` of the item that it is about. */
  results?: Record<string, unknown>
}

/** SQL: a Receipt. */
export const receipt = (results = 'NULL'): string =>
  `standing || jsonb_build_object('now', certeza.ms(certeza.now()), 'results', ${results})`
