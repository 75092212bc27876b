import type { Database } from './database.ts'
import type { Connection } from './driver.ts'

/** A view of the database in which everything runs, once, inside one open transaction. */
export function joined(database: Database, connection: Connection): Database {
  const sql = database.within(connection)
  const view: Pick<Database, keyof Database> = {
    ...sql,
    schema: database.schema,
    hints: database.hints,
    notices: database.notices,
    lastOutageAt: database.lastOutageAt,
    impatient: sql,
    read: sql.rows,
    // A failed statement has ended the transaction, so only its owner can repeat anything.
    patiently: (work) => work(),
    persist: (work) => work(),
    waitsOut: () => false,
    transaction: (work) => work(sql),
    lengthyTransaction: (work) => work(sql),
    connected: (work) => work(connection, sql),
    applicationTransaction: (work) => work(connection),
    within: () => sql,
    close: async () => {},
  }
  return view as Database
}
