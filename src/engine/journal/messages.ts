import type { Encoded } from '../../core/codec.ts'
import type { Sql } from '../../store/database.ts'
import { routine } from '../../store/routine.ts'
import { IS_RUN } from '../queue/lanes.ts'
import type { EntryDetail, Outcome } from './entries.ts'

export type MessageKind = 'signal' | 'task' | 'child' | 'effect' | 'capacity' | 'run'

/** News for a run from anyone but its owner, who journals what the workflow takes from it. */
export interface NewMessage {
  runId: string
  kind: MessageKind
  /** The signal's name, the step that it answers, or what was done to the run. */
  name: string
  key?: string
  value?: Encoded | null
  detail?:
    | (EntryDetail & { event?: Outcome['event']; by?: string; note?: string; cause?: string })
    | null
}

export type Message = Omit<NewMessage, 'runId' | 'key'> & { seq: number; at: number }

// A parent that is replayed for every child costs the square of their number. So a completed child
// wakes it after a delay that grows with the children still out; the last or a failed one, at once.
const DELAY_PER_CHILD_MS = 10
const LONGEST_DELAY_MS = 10_000

/**
 * Delivers messages and wakes their jobs; answers with the ids of those that still exist. Raising
 * the revision under the row's lock is what makes an owner's parking fail instead of missing one.
 */
export const postMessages = routine<NewMessage[], string[]>(
  'post_messages',
  `DECLARE mail record; job record; reached jsonb := '[]';
   BEGIN
     FOR mail IN
       SELECT (m->>'runId')::uuid AS id, count(*)::int AS size, jsonb_agg(m ORDER BY n) AS messages,
              count(*) FILTER (WHERE m->>'kind' = 'child' AND m #>> '{detail,event}' = 'completed')::int AS children
       FROM jsonb_array_elements(p) WITH ORDINALITY each (m, n) GROUP BY 1 ORDER BY 1
     LOOP
       UPDATE certeza.queue q SET
         revision = revision + mail.size,
         children = greatest(children - mail.children, 0),
         (state, due_at) = (
           SELECT CASE WHEN q.state = 'waiting' AND urgent THEN 'ready' ELSE q.state END,
                  CASE WHEN q.state <> 'waiting' THEN q.due_at WHEN urgent THEN certeza.now()
                       ELSE least(q.due_at, certeza.now() + interval '1 millisecond'
                                  * least(q.children * ${DELAY_PER_CHILD_MS}, ${LONGEST_DELAY_MS})) END
           FROM (SELECT mail.children < mail.size OR mail.children >= q.children) news (urgent))
       WHERE id = mail.id RETURNING revision, tenant, ${IS_RUN} AS is_run INTO job;
       CONTINUE WHEN NOT FOUND;
       reached := reached || to_jsonb(mail.id);
       CONTINUE WHEN NOT job.is_run;
       INSERT INTO certeza.messages (run_id, seq, tenant, kind, name, key, value, detail, at)
       SELECT mail.id, job.revision - mail.size + n, job.tenant, m->>'kind', m->>'name', m->>'key',
              m->>'value', m->'detail', certeza.now()
       FROM jsonb_array_elements(mail.messages) WITH ORDINALITY each (m, n);
     END LOOP;
     RETURN reached;
   END`,
)

export async function post(sql: Sql, messages: NewMessage[]): Promise<void> {
  if (messages.length === 0) return
  const reached = await sql.call(postMessages, messages)
  if (reached.length > 0) await sql.hint('wake', reached)
}

/** The outcome that a child's, task's or effect's message carries. */
export function outcomeOf({ value, detail }: Pick<Message, 'value' | 'detail'>): Outcome {
  const { event = 'completed', ...rest } = detail ?? {}
  return { event, value, detail: rest }
}
