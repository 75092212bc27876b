import type { Encoded } from '../../core/codec.ts'
import { routine } from '../../store/routine.ts'
import type { Capacity } from '../capacity/definition.ts'
import { insertEntries, type NewEntry, OWNED_ITEMS, type Writes } from '../journal/entries.ts'
import { DECLARE_OWNERS, type Receipt, receipt } from '../queue/own.ts'
import type { Policy } from './definition.ts'
import type { Answered, AttemptBegun, Purpose } from './ledger.ts'

// The usual effect is new, is sent once and is confirmed. These two batched writes cover that;
// anything else declines here and goes through the locked record.

/** What a run asks for. `id` is used only if the intent is new. */
export interface Intent {
  id: string
  intent: string
  name: string
  input: Encoded
  policy: Policy
  capacity: Capacity | null
  optional: boolean
  shielded: boolean
}

export const FIRST_FENCE = 1

export function attemptBegun(
  policy: Policy,
  attempt: number,
  purpose: Purpose,
  fence: number,
): AttemptBegun {
  const { timeoutMs, keyLifetimeMs, visibleAfterMs } = policy
  return { type: 'attempt', attempt, purpose, fence, timeoutMs, keyLifetimeMs, visibleAfterMs }
}

export type Beginning = NewEntry & {
  ref: string
  effect: Intent & { lane: string; leaseMs: number; attempt: AttemptBegun }
}

const STAMP = `jsonb_build_object('at', certeza.ms(certeza.now()))`

/** Commits new intents with their first attempt, each with a queue row that the caller owns. */
export const beginEffects = routine<Writes<Beginning>, Receipt>(
  'begin_effects',
  `${DECLARE_OWNERS} begun jsonb;
   BEGIN
     INSERT INTO certeza.effects (id, tenant, name, intent, run_id, step, input, policy, ledger, certainty, state, created_at)
     SELECT (item->>'ref')::uuid, run.value->>'tenant', item #>> '{effect,name}', item #>> '{effect,intent}',
            run.key::uuid, item->>'step', item #>> '{effect,input}', item #> '{effect,policy}',
            jsonb_build_array(item #> '{effect,attempt}' || ${STAMP}), 'unknown', 'sending', certeza.now()
     FROM ${OWNED_ITEMS} AND (SELECT paused IS NULL FROM certeza.queue WHERE id = run.key::uuid)
     ORDER BY item #>> '{effect,intent}' ON CONFLICT DO NOTHING;

     -- Read back instead of returned, so that a repeated flush finds what its first commit made.
     SELECT coalesce(jsonb_object_agg(item->>'ref', true), '{}') INTO begun FROM ${OWNED_ITEMS}
       AND (SELECT revision FROM certeza.effects WHERE id = (item->>'ref')::uuid) = 1;

     -- It has its run's place in the queue, so that a backlog cannot outlast its key.
     INSERT INTO certeza.queue (id, tenant, lane, state, fence, due_at, priority, arrival)
     SELECT (item->>'ref')::uuid, run.value->>'tenant', item #>> '{effect,lane}', 'running', ${FIRST_FENCE},
            certeza.now() + (item #> '{effect,leaseMs}')::int * interval '1 millisecond', place.*
     FROM jsonb_each(p) run, jsonb_array_elements(run.value->'items') item,
       LATERAL (SELECT priority, arrival FROM certeza.queue WHERE id = run.key::uuid LIMIT 1) place
     WHERE NOT lost ? run.key AND begun ? (item->>'ref') ON CONFLICT DO NOTHING;
     INSERT INTO certeza.effect_links (run_id, effect_id, step, tenant, status, optional, shielded)
     SELECT run.key::uuid, (item->>'ref')::uuid, item->>'step', run.value->>'tenant', 'awaiting',
            (item #> '{effect,optional}')::boolean, (item #> '{effect,shielded}')::boolean
     FROM ${OWNED_ITEMS} AND begun ? (item->>'ref') ON CONFLICT DO NOTHING;
     ${insertEntries(`${OWNED_ITEMS} AND begun ? (item->>'ref')`)};
     RETURN ${receipt('begun')};
   END`,
)

export type Confirmation = NewEntry & { ref: string; answer: Answered }

/** Closes effects that nobody else has touched, in the same commit as their runs' entries. */
export const confirmEffects = routine<Writes<Confirmation>, Receipt>(
  'confirm_effects',
  `${DECLARE_OWNERS} items jsonb; closed uuid[]; confirmed jsonb;
   BEGIN
     SELECT coalesce(jsonb_object_agg(item->>'ref', item), '{}') INTO items FROM ${OWNED_ITEMS};
     closed := ARRAY(SELECT jsonb_object_keys(items)::uuid);
     PERFORM FROM certeza.queue WHERE id = ANY (closed) ORDER BY id FOR UPDATE;
     WITH untouched AS (
       UPDATE certeza.effects SET certainty = 'confirmed', state = 'closed', revision = 2,
         result = items #>> ARRAY[id::text, 'value'],
         reference = coalesce(items #>> ARRAY[id::text, 'answer', 'reference'], id::text),
         ledger = ledger || (items #> ARRAY[id::text, 'answer'] || ${STAMP})
       WHERE id = ANY (closed) AND revision = 1 RETURNING id)
     SELECT array_agg(id), coalesce(jsonb_object_agg(id, true), '{}') INTO closed, confirmed FROM untouched;
     DELETE FROM certeza.queue WHERE id = ANY (closed);
     ${insertEntries(`${OWNED_ITEMS} AND confirmed ? (item->>'ref')`)};
     -- The entries say which were confirmed, whether by this flush or by one whose answer was lost.
     RETURN ${receipt(`(SELECT jsonb_object_agg(item->>'ref', true) FROM ${OWNED_ITEMS} AND (confirmed ? (item->>'ref') OR
          (SELECT true FROM certeza.journal WHERE run_id = run.key::uuid AND seq = (item->'seq')::int)))`)};
   END`,
)
