import { Batcher, MOST_BATCH_CHARACTERS } from '../../store/batcher.ts'
import type { Database, Sql } from '../../store/database.ts'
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
import { type Ending, finish } from '../runs/finish.ts'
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
  function writer<Item>(write: (sql: Sql, writes: Writes<Item>) => Promise<Receipt>): Writer<Item> {
    return new Batcher(database, {
      size: ({ size }) => size,
      async flush(units, sql) {
        // With no prototype it is a hash table from the start, and V8 makes no shape for each id.
        const writes: Writes<Item> = Object.create(null)
        // A run that was taken back and claimed again may appear twice; only the newer can own it.
        for (const { id, fence, tenant, items } of units) {
          if (fence > (writes[id]?.fence ?? -1)) writes[id] = { fence, tenant, items }
        }
        const receipt = await write(sql, writes)
        return units.map(({ id, fence }) =>
          writes[id]?.fence === fence ? receipt : { ...receipt, lost: { [id]: true } },
        )
      },
    })
  }

  return {
    entries: writer((sql, writes) => sql.call(appendEntries, writes)),
    children: writer(async (sql, writes) => {
      const receipt = await sql.call(startChildren, writes)
      await sql.hint('wake')
      return receipt
    }),
    tasks: writer((sql, writes) => sql.call(openTasks, writes)),
    beginEffect: writer((sql, writes) => sql.call(beginEffects, writes)),
    confirmEffect: writer((sql, writes) => sql.call(confirmEffects, writes)),
    park: writer((sql, writes) => sql.call(parkJobs, writes)),
    finish: writer((sql, writes) =>
      finish(sql, writes, (id) => {
        const { tenant, items } = writes[id] as Writes<Ending>[string]
        results.ended(id, tenant, items[0] as Ending)
      }),
    ),
    read: new Batcher(database, {
      flush: (readings) => database.call(loadRuns, readings),
      // Each answer holds at least an entry and a message, which may be of the largest size.
      size: () => MOST_BATCH_CHARACTERS / 50,
    }),
  }
}
