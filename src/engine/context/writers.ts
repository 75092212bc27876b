import { Batcher, MOST_BATCH_CHARACTERS } from '../../store/batcher.ts'
import type { Database } from '../../store/database.ts'
import type { Routine } from '../../store/routine.ts'
import { type ChildStart, startChildren } from '../children/start.ts'
import {
  type Beginning,
  beginEffects,
  type Confirmation,
  confirmEffects,
} from '../effects/first-attempt.ts'
import { appendEntries, type NewEntry, type Writes } from '../journal/entries.ts'
import { loadRuns, type Reading, type RunRecord } from '../journal/load.ts'
import type { Receipt } from '../queue/own.ts'
import { type Parking, parkJobs } from '../queue/park.ts'
import { announceFinish, type Ending, finishRuns } from '../runs/finish.ts'
import type { Results } from '../runs/results.ts'
import { openTasks, type TaskOpening } from '../tasks/open.ts'

/** Writes of one kind by one run, which are committed together. */
export interface Unit<Item> {
  id: string
  fence: number
  tenant: string
  items: Item[]
  size: number
}

export type Writer<Item> = Batcher<Unit<Item>, Receipt>

/** One batcher per kind of write, shared by all the runs of a worker. */
export interface Writers {
  entries: Writer<NewEntry>
  children: Writer<ChildStart>
  tasks: Writer<TaskOpening>
  beginEffect: Writer<Beginning>
  confirmEffect: Writer<Confirmation>
  park: Writer<Parking>
  finish: Writer<Ending>
  read: Batcher<Reading, RunRecord>
}

export function createWriters(database: Database, results: Results): Writers {
  function writer<Item, Answer extends Receipt>(
    routine: Routine<Writes<Item>, Answer>,
    after?: (receipt: Answer, writes: Writes<Item>) => Promise<void> | void,
  ): Writer<Item> {
    return new Batcher(database, {
      size: ({ size }) => size,
      async flush(units, sql) {
        const writes: Writes<Item> = {}
        // A run that was taken back and claimed again may appear twice; only the newer can own it.
        for (const { id, fence, tenant, items } of units) {
          if (fence > (writes[id]?.fence ?? -1)) writes[id] = { fence, tenant, items }
        }
        const receipt = await sql.call(routine, writes)
        await after?.(receipt, writes)
        return units.map(({ id, fence }) =>
          writes[id]?.fence === fence ? receipt : { now: receipt.now, revisions: {} },
        )
      },
    })
  }

  return {
    entries: writer(appendEntries),
    children: writer(startChildren, () => database.hint('wake')),
    tasks: writer(openTasks),
    beginEffect: writer(beginEffects),
    confirmEffect: writer(confirmEffects),
    park: writer<Parking, Receipt>(parkJobs),
    finish: writer(finishRuns, (receipt, writes: Writes<Ending>) => {
      for (const [id, { tenant, items }] of Object.entries(writes)) {
        if (id in receipt.revisions) results.ended(id, tenant, items[0] as Ending)
      }
      return announceFinish(database, receipt)
    }),
    read: new Batcher(database, {
      flush: (readings) => database.call(loadRuns, readings),
      // Each answer holds at least an entry and a message, which may be of the largest size.
      size: () => MOST_BATCH_CHARACTERS / 50,
    }),
  }
}
