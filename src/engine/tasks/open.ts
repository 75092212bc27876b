import type { Encoded } from '../../core/codec.ts'
import { routine } from '../../store/routine.ts'
import { insertEntries, type NewEntry, OWNED_ITEMS, type Writes } from '../journal/entries.ts'
import { DECLARE_OWNERS, type Receipt, receipt } from '../queue/own.ts'

export type TaskOpening = NewEntry & {
  task: { title: string; choices: readonly string[]; payload: Encoded; shielded: boolean }
}

/** Opens tasks in the same commit as the entries that say so. */
export const openTasks = routine<Writes<TaskOpening>, Receipt>(
  'open_tasks',
  `${DECLARE_OWNERS}
   BEGIN
     INSERT INTO certeza.tasks (id, tenant, run_id, step, title, choices, payload, shielded, status, created_at, expires_at)
     SELECT (item #>> '{detail,id}')::uuid, run.value->>'tenant', run.key::uuid, item->>'step',
            item #>> '{task,title}', item #> '{task,choices}', item #>> '{task,payload}',
            (item #> '{task,shielded}')::boolean, 'open', certeza.now(),
            certeza.now() + (item #> '{detail,delayMs}')::bigint * interval '1 millisecond'
     FROM ${OWNED_ITEMS} ON CONFLICT DO NOTHING;
     ${insertEntries(OWNED_ITEMS)};
     RETURN ${receipt()};
   END`,
)
