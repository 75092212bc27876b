import { routine } from '../../store/routine.ts'
import { insertEntries, type NewEntry, OWNED_ITEMS, type Writes } from '../journal/entries.ts'
import { DECLARE_OWNERS, type Receipt, receipt } from '../queue/own.ts'
import { type NewRun, startRuns } from '../runs/start.ts'

export type ChildStart = NewEntry & { ref: string; run: NewRun }

/**
 * Starts children and detached runs in the same commit as the entries that say so. Where another
 * run absorbed a start, the entry is given that run's id, and `results` has the details.
 */
export const startChildren = routine<Writes<ChildStart>, Receipt>(
  'start_children',
  `${DECLARE_OWNERS} absorbed jsonb;
   BEGIN
     absorbed := ${startRuns}((SELECT coalesce(jsonb_agg(item->'run'), '[]') FROM ${OWNED_ITEMS}));
     ${insertEntries(
       `jsonb_each(p) run, jsonb_array_elements(run.value->'items') given,
        LATERAL (SELECT coalesce(jsonb_set(given, '{detail,id}', absorbed #> ARRAY[given->>'ref', 'id']), given)) settled (item)
        WHERE NOT lost ? run.key`,
     )};
     RETURN ${receipt('absorbed')};
   END`,
)
