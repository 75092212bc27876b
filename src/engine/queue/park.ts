import { routine } from '../../store/routine.ts'
import type { Activity } from './activity.ts'
import { DECLARE_OWNERS, OWNED_IDS, type Owned, type Receipt, receipt } from './own.ts'

export interface Parking {
  /** The last revision that the owner has read. Without it, the job is handed back as ready. */
  seen?: number
  wakeAt?: number
  children?: number
  activity?: Activity
}

/** Gives jobs up. Parking fails, leaving the job owned, if a message has come since `seen`. */
export const parkJobs = routine<Owned<{ items: Parking[] }>, Receipt>(
  'park_jobs',
  `${DECLARE_OWNERS}
   BEGIN
     UPDATE certeza.queue q SET fence = fence + 1, (state, due_at, children, activity) = (
       SELECT CASE WHEN seen IS NULL THEN 'ready' ELSE 'waiting' END,
              CASE WHEN seen IS NULL THEN certeza.now() ELSE certeza.at("wakeAt") END,
              coalesce(parking.children, 0), parking.activity
       FROM jsonb_to_record(p #> ARRAY[q.id::text, 'items', '0'])
         parking (seen int, "wakeAt" bigint, children int, activity jsonb))
     WHERE q.id = ANY (${OWNED_IDS})
       AND q.revision = coalesce((p #>> ARRAY[q.id::text, 'items', '0', 'seen'])::int, q.revision);
     RETURN ${receipt()};
   END`,
)
