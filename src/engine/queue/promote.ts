import { routine } from '../../store/routine.ts'
import { postMessages } from '../journal/messages.ts'
import type { NoticedRun } from '../runs/notices.ts'
import { IS_RUN } from './lanes.ts'

/** From this many dead owners without progress, a job runs beside no other suspect. */
export const SUSPECT_CRASHES = 2
const PAUSING_CRASHES = 5
const MOST_PER_CALL = 1000

const CRASH_LOOP = JSON.stringify({
  cause: 'CrashLoop',
  message:
    `${PAUSING_CRASHES} workers in a row died or froze while running it, with no progress. ` +
    'Look for a step that exhausts memory, blocks the event loop or ends the process; then resume it.',
})

export interface Promotion {
  /** Whether expired leases are taken back at all. */
  reap: boolean
  /** After this time, or an outage, an expired lease says nothing about its run. */
  blameUntil: number
}

export interface Promoted {
  woken: number
  more: boolean
  /** The runs that it has just paused as crash loops. */
  paused: NoticedRun[] | null
}

/** Makes ready the jobs whose time has come, and those whose owner's lease has run out. */
export const promoteJobs = routine<Promotion, Promoted>(
  'promote_jobs',
  `DECLARE blame int := (certeza.ms(certeza.now()) <= (p->'blameUntil')::bigint)::int; woken int; reaped jsonb; looping jsonb;
   BEGIN
     UPDATE certeza.queue SET state = 'ready', due_at = certeza.now()
     WHERE id = ANY (ARRAY(
       SELECT id FROM certeza.queue WHERE state IN ('scheduled', 'waiting') AND due_at <= certeza.now()
       ORDER BY due_at LIMIT ${MOST_PER_CALL} FOR UPDATE SKIP LOCKED));
     GET DIAGNOSTICS woken = ROW_COUNT;

     IF (p->'reap')::boolean THEN
       -- The lock re-reads the row, so a run that has just finished or renewed is left alone.
       WITH taken_back AS (
         UPDATE certeza.queue q SET
           fence = fence + 1, crashes = crashes + blame, due_at = certeza.now(), activity = NULL,
           state = CASE WHEN crashes + blame >= ${SUSPECT_CRASHES} THEN 'suspect' ELSE 'ready' END,
           paused = coalesce(paused, CASE WHEN crashes + blame >= ${PAUSING_CRASHES} AND ${IS_RUN}
                                          THEN '${CRASH_LOOP}'::jsonb END)
         WHERE id = ANY (ARRAY(
           SELECT id FROM certeza.queue WHERE state = 'running' AND due_at <= certeza.now()
           ORDER BY due_at LIMIT ${MOST_PER_CALL} FOR UPDATE SKIP LOCKED))
         RETURNING id, tenant, lane, paused)
       SELECT jsonb_agg(jsonb_build_object('runId', id, 'kind', 'run', 'name', 'interrupted', 'detail', paused)),
              jsonb_agg(jsonb_build_object('id', id, 'tenant', tenant, 'lane', lane)) FILTER (WHERE paused->>'cause' = 'CrashLoop')
       INTO reaped, looping FROM taken_back;
       IF reaped IS NOT NULL THEN
         PERFORM ${postMessages}(reaped);
         woken := woken + jsonb_array_length(reaped);
       END IF;
     END IF;

     RETURN jsonb_build_object('woken', woken, 'more', woken >= ${MOST_PER_CALL}, 'paused', looping);
   END`,
)
