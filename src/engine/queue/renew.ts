import { routine } from '../../store/routine.ts'
import type { Activity } from './activity.ts'
import { fenced, type Owned, type Receipt, receipt, STANDING } from './own.ts'

export interface Renewal {
  leaseMs: number
  /** A job without `activity` is only asked about, which writes nothing. */
  jobs: Owned<{ activity?: Activity }>
}

/**
 * Extends leases and says which jobs are still owned. `results` names those extended: a row that
 * someone holds is skipped, since waiting for it would put every other lease at risk.
 */
export const renewLeases = routine<Renewal, Receipt>(
  'renew_leases',
  `DECLARE jobs jsonb := p->'jobs'; renewed jsonb; standing jsonb;
   BEGIN
     WITH extended AS (
       UPDATE certeza.queue q
       SET due_at = certeza.now() + (p->'leaseMs')::int * interval '1 millisecond',
           activity = jobs #> ARRAY[q.id::text, 'activity']
       WHERE q.id = ANY (ARRAY(
         SELECT id FROM certeza.queue
         WHERE id = ANY (ARRAY(SELECT key::uuid FROM jsonb_each(jobs) WHERE value ? 'activity'))
           AND fence = (jobs #>> ARRAY[id::text, 'fence'])::int
         FOR UPDATE SKIP LOCKED))
       RETURNING q.id)
     SELECT jsonb_object_agg(id, true) INTO renewed FROM extended;
     SELECT ${STANDING} INTO standing FROM ${fenced('jobs')};
     RETURN ${receipt('renewed')};
   END`,
)
