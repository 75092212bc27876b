import { routine } from '../../store/routine.ts'

export interface SweepCursor {
  at: number
  id: string
}

const MOST_RUNS = 500
const MOST_ENTRIES = 50_000

// A closed effect still has a queue row while a send that a callback overtook is in flight.
const IS_OPEN = (effect: string): string =>
  `(${effect}.state <> 'closed' OR (SELECT true FROM certeza.queue WHERE id = ${effect}.id) IS TRUE)`

const HAS_OPEN_EFFECT = (run: string): string => `EXISTS (
  SELECT FROM certeza.effect_links l
  WHERE l.run_id = ${run} AND (SELECT ${IS_OPEN('e')} FROM certeza.effects e WHERE id = l.effect_id))`

const IS_RECENT = (run: string): string =>
  `(SELECT ended_at <= cutoff FROM certeza.run_ends WHERE run_id = ${run}) IS NOT TRUE`

/**
 * Deletes one batch of runs that ended long enough ago, and gives where to go on, or null at the
 * end. Any run of a family can be rerun and meet the others' intents, so a family goes only when
 * all of it may. No run goes before its family's first, whose absence refuses a rerun from then on,
 * and no detached run before the family that started it.
 */
export const sweepRuns = routine<{ retentionMs: number; after: SweepCursor }, SweepCursor | null>(
  'sweep_runs',
  `DECLARE cutoff timestamptz := certeza.now() - (p->'retentionMs')::bigint * interval '1 millisecond';
     seen uuid[]; onward jsonb; run record; doomed uuid[] := '{}'; linked uuid[]; chains uuid[];
   BEGIN
     SELECT array_agg(run_id),
            (array_agg(jsonb_build_object('at', certeza.ms(ended_at), 'id', run_id) ORDER BY ended_at DESC, run_id DESC))[1]
     INTO seen, onward FROM (
       SELECT *, sum(entries) OVER (ORDER BY ended_at, run_id) - entries AS before FROM (
         SELECT run_id, ended_at, coalesce((SELECT max(seq) FROM certeza.journal WHERE run_id = e.run_id), 0) AS entries
         FROM certeza.run_ends e
         WHERE ended_at <= cutoff AND (ended_at, run_id) > (certeza.at((p #> '{after,at}')::bigint), (p #>> '{after,id}')::uuid)
         ORDER BY ended_at, run_id LIMIT ${MOST_RUNS}) oldest) sized
     WHERE before < ${MOST_ENTRIES};
     seen := ARRAY(SELECT id FROM certeza.runs WHERE id = ANY (seen) FOR UPDATE SKIP LOCKED);

     -- Oldest first, so that a chain of runs that each started the next goes in one pass.
     FOR run IN
       SELECT id, ARRAY(SELECT id FROM certeza.runs elder WHERE elder.id = ANY (ARRAY[r.root_id, r.origin_id])) AS elders
       FROM certeza.runs r WHERE id = ANY (seen)
         AND (SELECT ${HAS_OPEN_EFFECT('r.id')}) IS FALSE
         AND (SELECT true FROM certeza.runs kin WHERE kin.root_id = r.id AND (
                ${IS_RECENT('kin.id')} OR ${HAS_OPEN_EFFECT('kin.id')}) LIMIT 1) IS NULL
         AND (SELECT expires_at > certeza.now() AND run_id = r.id FROM certeza.run_keys k
              WHERE (k.tenant, k.workflow, k.rule, k.key) = (r.tenant, r.workflow, r.rule, r.key)) IS NOT TRUE
       ORDER BY created_at, id
     LOOP
       IF run.elders <@ doomed THEN doomed := doomed || run.id; END IF;
     END LOOP;

     WITH gone AS (DELETE FROM certeza.runs WHERE id = ANY (doomed) RETURNING *)
     DELETE FROM certeza.run_keys WHERE run_id = ANY (doomed) AND ctid = ANY (ARRAY(
       SELECT (SELECT ctid FROM certeza.run_keys k
               WHERE (k.tenant, k.workflow, k.rule, k.key, k.run_id) = (r.tenant, r.workflow, r.rule, r.key, r.id))
       FROM gone r WHERE r.rule IS NOT NULL));
     DELETE FROM certeza.run_ends WHERE run_id = ANY (doomed);
     DELETE FROM certeza.journal WHERE run_id = ANY (doomed);
     DELETE FROM certeza.messages WHERE run_id = ANY (doomed);
     DELETE FROM certeza.tasks WHERE run_id = ANY (doomed);
     WITH gone AS (DELETE FROM certeza.effect_links WHERE run_id = ANY (doomed) RETURNING effect_id)
     SELECT array_agg(DISTINCT effect_id) INTO linked FROM gone;

     -- An intent goes whole, with the last run that links to any of its generations.
     chains := ARRAY(
       SELECT kin.id FROM certeza.effects e, LATERAL (
         SELECT id FROM certeza.effects WHERE intent = e.intent AND tenant = e.tenant ORDER BY generation FOR UPDATE) kin
       WHERE e.id = ANY (linked));
     DELETE FROM certeza.effects e WHERE id = ANY (chains) AND (
       SELECT true FROM certeza.effects kin WHERE kin.intent = e.intent AND kin.tenant = e.tenant AND (
         ${IS_OPEN('kin')} OR (SELECT true FROM certeza.effect_links WHERE effect_id = kin.id LIMIT 1)) LIMIT 1) IS NULL;

     -- A step that outlives its cancelled run keeps its slot.
     DELETE FROM certeza.capacity_tickets WHERE job_id = ANY (doomed || chains) AND (job_id = ANY (doomed) OR
       (SELECT true FROM certeza.effects WHERE id = job_id) IS NULL) AND (expires_at > certeza.now() AND state = 'inside') IS NOT TRUE;
     IF onward IS NULL THEN
       -- A line clears its own old entries, unless nobody uses it any more.
       DELETE FROM certeza.capacity_entries WHERE ctid = ANY (ARRAY(
         SELECT old.ctid FROM certeza.capacities c, LATERAL (
           SELECT ctid FROM certeza.capacity_entries
           WHERE capacity = c.name AND at <= certeza.now() - coalesce(c.rate_per_ms, 0) * interval '1 millisecond'
           LIMIT ${MOST_ENTRIES} FOR UPDATE SKIP LOCKED) old
         LIMIT ${MOST_ENTRIES}));
     END IF;
     RETURN onward;
   END`,
)
