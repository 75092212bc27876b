import { routine } from '../../store/routine.ts'
import type { EnrollmentStatus } from '../schemas/enrollments.ts'
import { lockOf } from '../store/lock.ts'
import { RECENT_MESSAGES, type Visit } from './situation.ts'

export interface Progress {
  id: string
  /** The one that it was planned on. */
  revision: number
  runId: string
  status: EnrollmentStatus
  reason: string | null
  held: boolean
  /** It takes a place under the guest's frequency cap. */
  capped?: boolean
  /** Those that are new or have changed. */
  visits: Visit[]
}

const ITEMS = `ROWS FROM (jsonb_to_recordset(p) AS (
  id uuid, revision int, "runId" uuid, status text, reason text, held boolean, capped boolean, visits jsonb)) WITH ORDINALITY w`

/**
 * Gives the positions, from 1, of those that it wrote. The others were planned on something that is
 * no longer so: their enrollment has changed, the cap has filled or the pause is over.
 */
export const writeProgress = routine<Progress[], number[]>(
  'write_progress',
  `DECLARE e record; place record; last_guest text; refused bigint[] := '{}'; written json;
   BEGIN
     FOR e IN SELECT w.ordinality, w.capped, own.*, concat_ws(' ', own.property, own.guest, own.tenant) AS whom
              FROM ${ITEMS}, LATERAL (SELECT tenant, journey, property, guest FROM certeza.enrollments WHERE id = w.id LIMIT 1) own
              WHERE w.capped OR w.held AND w.status = 'active' ORDER BY whom
     LOOP
       IF e.capped THEN
         PERFORM ${lockOf("'cap ' || e.whom")};
         SELECT settings INTO place FROM certeza.properties WHERE tenant = e.tenant AND id = e.property;
         -- A guest's second message in this batch cannot yet count the first.
         IF e.whom = last_guest OR ${RECENT_MESSAGES} >= (place.settings #> '{frequencyCap,messages}')::int THEN
           refused := refused || e.ordinality;
         END IF;
         last_guest := e.whom;
       ELSE
         -- A resume waits for this lock, and so finds every enrollment that is held.
         PERFORM FROM certeza.journeys WHERE tenant = e.tenant AND id = e.journey AND paused FOR SHARE;
         IF NOT FOUND THEN refused := refused || e.ordinality; END IF;
       END IF;
     END LOOP;

     WITH moved AS (
       UPDATE certeza.enrollments own
       SET revision = own.revision + 1, run_id = w."runId", status = w.status, reason = w.reason, held = w.held,
           ended_at = CASE WHEN w.status <> 'active' THEN coalesce(own.ended_at, certeza.now()) END
       FROM ${ITEMS} WHERE own.id = w.id AND own.revision = w.revision AND w.ordinality <> ALL (refused)
       RETURNING own.id, own.tenant, w.visits, w.ordinality),
     visited AS (
       INSERT INTO certeza.visits (enrollment, step, position, type, status, reason, detail, path, event, purpose, effect,
                                   doubt_of, due_at, until, entered_at, ended_at)
       SELECT id, step, position, type, status, reason, detail, path, event, purpose, effect,
              CASE WHEN status = 'in_doubt' THEN tenant END,
              certeza.at("dueAt"), certeza.at(until), certeza.at("enteredAt"), certeza.at("endedAt")
       FROM moved, jsonb_to_recordset(visits) v (
         step text, position int, type text, status text, reason text, detail text, path text, event text, purpose text,
         effect uuid, "dueAt" bigint, until bigint, "enteredAt" bigint, "endedAt" bigint)
       ON CONFLICT (enrollment, step) DO UPDATE
       SET (status, reason, detail, path, event, purpose, effect, doubt_of, until, ended_at) =
           (excluded.status, excluded.reason, excluded.detail, excluded.path, excluded.event, excluded.purpose,
            excluded.effect, excluded.doubt_of, excluded.until, excluded.ended_at))
     SELECT coalesce(json_agg(ordinality), '[]') INTO written FROM moved;
     RETURN written;
   END`,
  'json',
)
