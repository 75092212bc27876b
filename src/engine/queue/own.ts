import { routine } from '../../store/routine.ts'

/** A worker's right to write for a job. It holds while the queue row has the same fence. */
export interface Ownership {
  id: string
  fence: number
}

/** A batch of writes by job id. Keyed, so that routines look rows up instead of joining. */
export type Owned<Write = unknown> = Record<string, { fence: number } & Write>

/** The revision of each job that is still owned. */
export type Revisions = Record<string, number>

/** SQL: the keys of a JSON object, as job ids. */
export const idsOf = (json: string): string => `ARRAY(SELECT jsonb_object_keys(${json})::uuid)`

/** Locks the queue rows, always in id order, and checks their fences. Any owned write is progress. */
export const ownJobs = routine<Owned, Revisions>(
  'own_jobs',
  `DECLARE owned jsonb; recovered uuid[];
   BEGIN
     SELECT coalesce(jsonb_object_agg(q.id, q.revision), '{}'), array_agg(q.id) FILTER (WHERE q.crashes > 0)
     INTO owned, recovered
     FROM (SELECT id, fence, revision, crashes FROM certeza.queue
           WHERE id = ANY (${idsOf('p')}) ORDER BY id FOR UPDATE) q
     WHERE q.fence = (p #>> ARRAY[q.id::text, 'fence'])::int;
     IF recovered IS NOT NULL THEN
       UPDATE certeza.queue SET crashes = 0 WHERE id = ANY (recovered);
     END IF;
     RETURN owned;
   END`,
)

/** What every write by a run's owner answers. */
export interface Receipt {
  /** The database's time, in milliseconds. */
  now: number
  revisions: Revisions
  /** By the `ref` of the item that it is about. */
  results?: Record<string, unknown>
}

/** SQL: a Receipt. */
export const receipt = (revisions: string, results = 'NULL'): string =>
  `jsonb_build_object('now', certeza.ms(certeza.now()), 'revisions', ${revisions}, 'results', ${results})`
