import { routine } from '../../store/routine.ts'

export interface SweepCursor {
  at: number
  id: string
}

const MOST_RUNS = 500
const MOST_ENTRIES = 50_000

const HAS_OPEN_EFFECT = (run: string): string => `EXISTS (
  SELECT FROM certeza.effect_links l
  WHERE l.run_id = ${run} AND (SELECT state FROM certeza.effects WHERE id = l.effect_id) <> 'closed')`

const IS_RETAINED = (run: string): string =>
  `(SELECT true FROM certeza.runs WHERE id = ${run}) IS TRUE`

/**
 * Deletes one batch of runs that ended long enough ago, and gives where to go on, or null at the
 * end. Any run of a family can be rerun and meet the others' intents, so a family goes only when
 * all of it may. Its first run goes first, and that is what refuses a rerun from then on.
 */
export const sweepRuns = routine<{ retentionMs: number; after: SweepCursor }, SweepCursor | null>(
  'sweep_runs',
  `DECLARE cutoff timestamptz := certeza.now() - (p->'retentionMs')::bigint * interval '1 millisecond';
     seen uuid[]; onward jsonb; doomed uuid[]; linked uuid[]; chains uuid[];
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

     doomed := ARRAY(
       SELECT id FROM certeza.runs r WHERE id = ANY (seen)
         AND NOT ${IS_RETAINED('r.root_id')} AND NOT ${IS_RETAINED('r.origin_id')}
         AND (SELECT ${HAS_OPEN_EFFECT('r.id')}) IS FALSE
         AND (SELECT true FROM certeza.runs kin WHERE kin.root_id = r.id AND (
                (SELECT ended_at <= cutoff FROM certeza.run_ends WHERE run_id = kin.id) IS NOT TRUE
                OR ${HAS_OPEN_EFFECT('kin.id')}) LIMIT 1) IS NULL
         AND (SELECT expires_at > certeza.now() AND run_id = r.id FROM certeza.run_keys k
              WHERE (k.tenant, k.workflow, k.rule, k.key) = (r.tenant, r.workflow, r.rule, r.key)) IS NOT TRUE);

     WITH gone AS (DELETE FROM certeza.runs WHERE id = ANY (doomed) RETURNING *)
     DELETE FROM certeza.run_keys WHERE ctid = ANY (ARRAY(
       SELECT (SELECT ctid FROM certeza.run_keys k
               WHERE (k.tenant, k.workflow, k.rule, k.key, k.run_id) = (r.tenant, r.workflow, r.rule, r.key, r.id))
       FROM gone r WHERE r.rule IS NOT NULL));
     DELETE FROM certeza.run_ends WHERE run_id = ANY (doomed);
     DELETE FROM certeza.journal WHERE run_id = ANY (doomed);
     DELETE FROM certeza.messages WHERE run_id = ANY (doomed);
     DELETE FROM certeza.tasks WHERE run_id = ANY (doomed);
     DELETE FROM certeza.capacity_tickets WHERE job_id = ANY (doomed);
     WITH gone AS (DELETE FROM certeza.effect_links WHERE run_id = ANY (doomed) RETURNING effect_id)
     SELECT array_agg(DISTINCT effect_id) INTO linked FROM gone;

     -- An intent goes whole, with the last run that links to any of its generations.
     chains := ARRAY(
       SELECT kin.id FROM certeza.effects e, LATERAL (
         SELECT id FROM certeza.effects WHERE intent = e.intent AND tenant = e.tenant ORDER BY generation FOR UPDATE) kin
       WHERE e.id = ANY (linked));
     DELETE FROM certeza.effects e WHERE id = ANY (chains) AND (
       SELECT true FROM certeza.effects kin WHERE kin.intent = e.intent AND kin.tenant = e.tenant AND (
         kin.state <> 'closed' OR (SELECT true FROM certeza.effect_links WHERE effect_id = kin.id LIMIT 1)) LIMIT 1) IS NULL;
     RETURN onward;
   END`,
)
