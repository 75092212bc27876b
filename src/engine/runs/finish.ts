import type { Encoded } from '../../core/codec.ts'
import type { StoredError } from '../../core/stored-error.ts'
import type { Sql } from '../../store/database.ts'
import { routine } from '../../store/routine.ts'
import { postMessages } from '../journal/messages.ts'
import { DECLARE_OWNERS, OWNED_IDS, type Owned, type Receipt, receipt } from '../queue/own.ts'

export interface Ending {
  status: 'completed' | 'failed' | 'cancelled'
  output?: Encoded | null
  error?: StoredError | null
}

export function cancelledEnding(id: string, cause?: StoredError): Ending {
  return {
    status: 'cancelled',
    error: { name: 'Cancelled', message: `Run ${id} was cancelled`, cause },
  }
}

export type Endings = Owned<{ items: Ending[] }>
type FinishReceipt = Receipt & { woken: string[] }

/** Ends runs, and in the same commit tells their parents and lets coalesced followers go. */
export const finishRuns = routine<Endings, FinishReceipt>(
  'finish_runs',
  `${DECLARE_OWNERS} ids uuid[] := ${OWNED_IDS};
     run record; holder record; reports jsonb; coalesced uuid[]; woken jsonb := '[]';
   BEGIN
     WITH gone AS (DELETE FROM certeza.queue WHERE id = ANY (ids) RETURNING id, tenant, workflow, created_at)
     INSERT INTO certeza.run_ends (run_id, tenant, workflow, created_at, status, output, error, ended_at)
     SELECT gone.id, gone.tenant, gone.workflow, gone.created_at, e.status, e.output, e.error, certeza.now()
     FROM gone, jsonb_to_record(p #> ARRAY[gone.id::text, 'items', '0']) e (status text, output text, error jsonb);

     SELECT jsonb_agg(jsonb_build_object(
              'runId', r.parent_id, 'kind', 'child', 'name', r.parent_step,
              'value', p #> ARRAY[r.id::text, 'items', '0', 'output'],
              'detail', jsonb_strip_nulls(jsonb_build_object(
                'id', r.id, 'error', p #> ARRAY[r.id::text, 'items', '0', 'error'],
                'event', CASE p #>> ARRAY[r.id::text, 'items', '0', 'status']
                           WHEN 'completed' THEN 'completed' ELSE 'failed' END)))) FILTER (WHERE r.attached),
            array_agg(r.id) FILTER (WHERE r.rule = 'coalesce')
     INTO reports, coalesced FROM certeza.runs r WHERE r.id = ANY (ids);
     IF reports IS NOT NULL THEN woken := ${postMessages}(reports); END IF;

     -- A start locks the same key row, so it lands either before this or after it, never between.
     FOR run IN
       SELECT id, tenant, workflow, key FROM certeza.runs WHERE id = ANY (coalesced) ORDER BY tenant, workflow, key
     LOOP
       UPDATE certeza.run_keys k
       SET run_id = CASE WHEN k.run_id = run.id THEN coalesce(k.next_id, k.run_id) ELSE k.run_id END, next_id = NULL
       WHERE (k.tenant, k.workflow, k.rule, k.key) = (run.tenant, run.workflow, 'coalesce', run.key)
         AND run.id IN (k.run_id, k.next_id)
       RETURNING k.run_id INTO holder;
       IF holder.run_id = run.id THEN
         DELETE FROM certeza.run_keys k
         WHERE (k.tenant, k.workflow, k.rule, k.key) = (run.tenant, run.workflow, 'coalesce', run.key);
       ELSE
         UPDATE certeza.queue SET due_at = greatest(due_at, certeza.now()),
           state = CASE WHEN due_at > certeza.now() THEN 'scheduled' ELSE 'ready' END
         WHERE id = holder.run_id AND state = 'held';
         IF FOUND THEN woken := woken || to_jsonb(holder.run_id); END IF;
       END IF;
     END LOOP;
     RETURN ${receipt()} || jsonb_build_object('woken', woken);
   END`,
)

/** Ends the runs, and tells whoever waits for them. `onEnded` hears of each first. */
export async function finish(
  sql: Sql,
  endings: Endings,
  onEnded?: (id: string) => void,
): Promise<Receipt> {
  const { woken, ...receipt } = await sql.call(finishRuns, endings)
  const ended = Object.keys(endings).filter((id) => !receipt.lost[id])
  if (onEnded) ended.forEach(onEnded)
  if (ended.length > 0) await sql.hint('ended', ended)
  if (woken.length > 0) await sql.hint('wake', woken)
  return receipt
}
