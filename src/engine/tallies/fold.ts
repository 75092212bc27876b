import { routine } from '../../store/routine.ts'

export const MINUTE = 60_000
export const HOUR = 60 * MINUTE
export const DAY = 24 * HOUR

/** How long a tally by the minute and one by the hour are kept. Those by the day stay. */
export const MINUTES_KEPT = 2 * DAY
export const HOURS_KEPT = 35 * DAY

const MOST_PER_FOLD = 10_000

/**
 * Moves one batch of changes into the tallies, in one commit, and says whether more are waiting.
 * It does nothing if there are fewer than `least`, or if someone else is at it. Only effects are
 * tallied by name over time; the charts of runs need no more than a tenant's sums.
 */
export const foldTallies = routine<{ least: number }, boolean>(
  'fold_tallies',
  `DECLARE batch tid[];
   BEGIN
     IF (SELECT count(*) FROM (SELECT FROM certeza.tally_changes LIMIT (p->'least')::int) waiting) < (p->'least')::int
        OR NOT pg_try_advisory_xact_lock('certeza.tallies'::regclass::oid::int, 0) THEN
       RETURN 'false';
     END IF;
     batch := ARRAY(SELECT ctid FROM certeza.tally_changes LIMIT ${MOST_PER_FOLD});
     WITH gone AS (DELETE FROM certeza.tally_changes WHERE ctid = ANY (batch) RETURNING *)
     INSERT INTO certeza.tallies AS t
     SELECT kind, span, tenant, at_ms, CASE WHEN span = 0 OR kind = 'effect' THEN name ELSE '' END, measure,
            sum(amount), certeza.at(at_ms + span + kept)
     FROM gone,
       (VALUES (0, NULL), (${MINUTE}, ${MINUTES_KEPT}), (${HOUR}, ${HOURS_KEPT}), (${DAY}, NULL)) spans (span, kept),
       LATERAL (SELECT coalesce(certeza.ms(at) / nullif(span, 0) * span, 0)) bucket (at_ms)
     WHERE span = 0 OR kind = 'run' OR kind = 'queue' AND measure = 'backlog'
        OR kind = 'effect' AND measure NOT IN ('checking', 'needs_person')
     GROUP BY 1, 2, 3, 4, 5, 6, 8 HAVING sum(amount) <> 0
     ON CONFLICT (kind, span_ms, tenant, at_ms, name, measure) DO UPDATE SET amount = t.amount + excluded.amount;
     DELETE FROM certeza.tallies WHERE ctid = ANY (ARRAY(
       SELECT ctid FROM certeza.tallies WHERE expires_at < certeza.now() LIMIT ${4 * MOST_PER_FOLD}));
     RETURN to_jsonb(cardinality(batch) = ${MOST_PER_FOLD});
   END`,
)

/** SQL, for a routine that reads tallies: with no worker running, changes would pile up before it. */
export const CATCH_UP = `PERFORM ${foldTallies}('{"least": 2000}')`
