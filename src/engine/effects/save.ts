import type { Sql } from '../../store/database.ts'
import { routine } from '../../store/routine.ts'
import { dropTickets } from '../capacity/lines.ts'
import { type NewMessage, postMessages } from '../journal/messages.ts'
import { effectLane } from '../queue/lanes.ts'
import { possibleDuplicates } from './decide.ts'
import { noticesOf } from './notices.ts'
import { type EffectRecord, note, type Standing, standingOf } from './record.ts'
import { verdicts } from './verdict.ts'

/** What becomes of the effect's queue row. Without `dueAt`, it waits until it is woken. */
type JobChange = 'keep' | 'remove' | { lane: string; dueAt?: number }

type Saving = Pick<
  EffectRecord,
  'id' | 'runId' | 'step' | 'replacedBy' | 'policy' | 'ledger' | 'result' | 'state'
> & {
  certainty: string
  reference?: string
  duplicates: number
  repeats: number
  job: JobChange
  messages: NewMessage[]
}

const saveRecord = routine<Saving, string[]>(
  'save_effect',
  `DECLARE target uuid := p->>'id'; unresolved boolean := p->>'state' IN ('checking', 'needs_person');
     -- A doubt that was abandoned or replaced is closed, but not settled.
     settled boolean := p->>'certainty' <> 'unknown' OR p->>'state' = 'sending';
     due timestamptz := certeza.at((p #>> '{job,dueAt}')::bigint); last_fence int; effect record; place record; m record; woken jsonb;
   BEGIN
     IF p->>'job' = 'remove' THEN
       DELETE FROM certeza.queue WHERE id = target RETURNING fence INTO last_fence;
     END IF;
     UPDATE certeza.effects SET
       run_id = (p->>'runId')::uuid, step = p->>'step', replaced_by = (p->>'replacedBy')::uuid, policy = p->'policy',
       ledger = p->'ledger', result = p->>'result', certainty = p->>'certainty', state = p->>'state',
       reference = p->>'reference', duplicates = (p->'duplicates')::int, repeats = (p->'repeats')::int,
       fence = coalesce(last_fence, fence), revision = revision + 1,
       doubted_at = coalesce(doubted_at, CASE WHEN unresolved THEN certeza.now() END),
       settled_at = CASE WHEN settled AND doubted_at IS NOT NULL THEN coalesce(settled_at, certeza.now()) END
     WHERE id = target RETURNING tenant, fence INTO effect;

     FOR m IN SELECT * FROM jsonb_to_recordset(p->'messages') told ("runId" uuid, name text) LOOP
       UPDATE certeza.effect_links SET status = CASE WHEN optional THEN 'went_on' ELSE 'answered' END
       WHERE run_id = m."runId" AND effect_id = target AND step = m.name;
     END LOOP;
     woken := ${postMessages}(p->'messages');

     IF jsonb_typeof(p->'job') = 'object' THEN
       -- It has its run's place in the queue; without a run, it is the oldest of its priority.
       SELECT priority, arrival INTO place FROM certeza.queue WHERE id = (p->>'runId')::uuid;
       INSERT INTO certeza.queue AS q (id, tenant, lane, state, due_at, fence, priority, arrival)
       VALUES (target, effect.tenant, p #>> '{job,lane}', CASE WHEN due <= certeza.now() THEN 'ready' ELSE 'waiting' END,
               CASE WHEN due <= certeza.now() THEN certeza.now() ELSE due END, effect.fence + 1,
               coalesce(place.priority, 0), coalesce(place.arrival, 0))
       ON CONFLICT (id) DO UPDATE SET state = excluded.state, due_at = excluded.due_at, fence = q.fence + 1, crashes = 0;
       IF due <= certeza.now() THEN woken := woken || to_jsonb(target); END IF;
     END IF;
     RETURN woken;
   END`,
)

/**
 * Stores a locked record with all that follows from it: its derived columns, the verdict for the
 * runs that await it, and its queue row. A row that a worker is running is that worker's to give
 * up, which it does by passing `release`.
 */
export async function saveEffect(sql: Sql, record: EffectRecord, release = false): Promise<void> {
  let standing = standingOf(record)
  if (
    standing.facts.certainty === 'confirmed' &&
    !record.confirmed &&
    (await hasTwin(sql, record))
  ) {
    note(record, { type: 'twin' })
    standing = standingOf(record)
  }
  const { id, runId, step, replacedBy, policy, ledger, result } = record
  const { facts, state } = standing
  const job = record.job?.state === 'running' && !release ? 'keep' : jobChange(record, standing)
  const woken = await sql.call(saveRecord, {
    ...{ id, runId, step, replacedBy, policy, ledger, result, state, job },
    certainty: facts.certainty,
    reference: facts.certainty === 'confirmed' ? (facts.reference ?? id) : undefined,
    duplicates: facts.duplicates,
    repeats: possibleDuplicates(facts),
    messages: verdicts(record, standing),
  })
  if (job === 'remove' && record.capacity) await dropTickets(sql, [id])
  if (woken.length > 0) await sql.hint('wake', woken)
  for (const notice of noticesOf(record, standing)) sql.tell(notice)
}

function jobChange({ name }: EffectRecord, { decision }: Standing): JobChange {
  if (decision.next === 'close' || decision.next === 'person') return 'remove'
  return { lane: effectLane(name), dueAt: 'dueAt' in decision ? decision.dueAt : undefined }
}

async function hasTwin(
  sql: Sql,
  { id, intent, tenant, replaces, replacedBy }: EffectRecord,
): Promise<boolean> {
  if (replaces === null && replacedBy === null) return false
  const twins = await sql.rows(
    `SELECT FROM certeza.effects WHERE intent = $1 AND tenant = $2 AND id <> $3 AND certainty = 'confirmed'`,
    [intent, tenant, id],
  )
  return twins.length > 0
}
