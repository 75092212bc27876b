import type { Encoded } from '../../core/codec.ts'
import { routine } from '../../store/routine.ts'
import type { Ownership } from './own.ts'

export interface ClaimedRun {
  /** Null if it is large, and must be read apart. */
  input: Encoded | null
  scope: string
  rootId: string
  rerun: boolean
}

export interface Claimed extends Ownership {
  tenant: string
  lane: string
  revision: number
  priority: number
  crashes: number
  cancelled: boolean
  /** Null for an effect. */
  run: ClaimedRun | null
}

interface Request {
  lanes: string[]
  wanted: number
  leaseMs: number
  /** The tenant served last. */
  cursor: string
  /** Skips rows that became ready before this time. See `Claimer`. */
  since: number
  /** Whether the worker has room for a job that was running when several workers died. */
  suspect: boolean
}

interface Claim {
  now: number
  cursor: string
  jobs: Claimed[]
}

// Together these bound the size of a claim's answer.
export const MOST_PER_CLAIM = 1000
const LARGEST_INPUT_BYTES = 16_384

const READY = `q.state = 'ready' AND q.paused IS NULL AND q.lane = lane.name AND q.due_at >= since`

/** SQL: the next tenant with ready work, or null. */
const tenantAfter = (
  tenant: string,
): string => `SELECT min(first.tenant) FROM unnest(lanes) lane (name), LATERAL (
  SELECT q.tenant FROM certeza.queue q WHERE ${READY} AND q.tenant > ${tenant} ORDER BY q.tenant LIMIT 1) first`

const IN_TURN = 'turns.tenant IS NOT NULL AND NOT (wrapped AND turns.tenant > began_after)'

// In the order of turns, so that a newcomer also begins before those who were served last.
const TAKE = `WITH job AS (
    UPDATE certeza.queue SET state = 'running', fence = fence + 1, due_at = lease_end, activity = NULL
    WHERE id = ANY (got)
    RETURNING id, tenant, lane, fence, revision, crashes, cancelled, priority, arrival, (
      SELECT run FROM (
        SELECT CASE WHEN octet_length(input) <= ${LARGEST_INPUT_BYTES} THEN input END AS input,
               coalesce(scope, id) AS scope, coalesce(root_id, id) AS "rootId", rerun_of IS NOT NULL AS rerun
        FROM certeza.runs WHERE id = queue.id) run) AS run)
  SELECT taken || array_agg(row_to_json(job) ORDER BY tenant <= began_after, tenant, priority DESC, arrival)
  INTO taken FROM job`

/**
 * Takes ready jobs round-robin over tenants. Finding the next tenant is one index seek per lane,
 * and so is taking its share, so the cost follows what is taken and not what is waiting.
 */
export const claimJobs = routine<Request, Claim>(
  'claim_jobs',
  `DECLARE
     lanes text[] COLLATE "C" := ARRAY(SELECT jsonb_array_elements_text(p->'lanes'));
     wanted int := p->'wanted';
     since timestamptz := certeza.at((p->'since')::bigint);
     lease_end timestamptz := certeza.now() + (p->'leaseMs')::int * interval '1 millisecond';
     began_after text COLLATE "C" := p->>'cursor';
     served_last text COLLATE "C" := began_after;
     seen text COLLATE "C" := began_after;
     wrapped boolean := false;
     all_seen boolean := false;
     room int;
     ring text[] COLLATE "C";
     with_more text[] COLLATE "C" := '{}';
     share int;
     got uuid[];
     taken json[] := '{}';
   BEGIN
     IF (p->'suspect')::boolean THEN
       got := ARRAY(
         SELECT one.id FROM unnest(lanes) lane (name), LATERAL (
           SELECT q.id FROM certeza.queue q
           WHERE q.state = 'suspect' AND q.paused IS NULL AND q.lane = lane.name
           ORDER BY q.arrival LIMIT 1 FOR UPDATE SKIP LOCKED) one
         LIMIT 1);
       ${TAKE};
     END IF;

     WHILE cardinality(taken) < wanted LOOP
       room := wanted - cardinality(taken);
       ring := '{}';
       WHILE NOT all_seen AND cardinality(ring) < room LOOP
         ring := ring || ARRAY(
           WITH RECURSIVE turns (tenant) AS (
             ${tenantAfter('seen')} UNION ALL SELECT (${tenantAfter('turns.tenant')}) FROM turns WHERE ${IN_TURN})
           SELECT tenant FROM turns WHERE ${IN_TURN} LIMIT room - cardinality(ring));
         IF cardinality(ring) = room THEN seen := ring[room];
         ELSIF wrapped THEN all_seen := true;
         ELSE wrapped := true; seen := '';
         END IF;
       END LOOP;
       -- Nobody gets a second helping until every tenant has had a first.
       IF cardinality(ring) = 0 THEN ring := with_more; with_more := '{}'; END IF;
       EXIT WHEN cardinality(ring) = 0;

       share := greatest(1, room / cardinality(ring));
       WITH served AS (
         SELECT turn.tenant, turn.place, best.id FROM unnest(ring) WITH ORDINALITY turn (tenant, place), LATERAL (
           SELECT first.id FROM unnest(lanes) lane (name), LATERAL (
             SELECT q.id, q.priority, q.arrival FROM certeza.queue q WHERE ${READY} AND q.tenant = turn.tenant
             ORDER BY q.priority DESC, q.arrival LIMIT share FOR UPDATE SKIP LOCKED) first
           ORDER BY first.priority DESC, first.arrival LIMIT share) best
         LIMIT room)
       SELECT array_agg(id), coalesce(ring[max(place)], served_last),
              with_more || ARRAY(SELECT ring[place] FROM served GROUP BY place HAVING count(*) = share ORDER BY place)
       INTO got, served_last, with_more FROM served;
       CONTINUE WHEN got IS NULL;
       ${TAKE};
     END LOOP;

     RETURN json_build_object('now', certeza.ms(certeza.now()), 'cursor', served_last, 'jobs', taken);
   END`,
  'json',
)
