import { coreOf } from '../../src/engine/engine.ts'
import { foldTallies } from '../../src/engine/tallies/fold.ts'

export function sqlOf(engine, transaction?) {
  const { database } = coreOf(engine)
  return (text) => (transaction ? database.within(transaction) : database).rows(text)
}

export const unfolded = async (engine) =>
  (await sqlOf(engine)('SELECT count(*) FROM certeza.tally_changes'))[0].count

/** As a worker does. One of them may be at it already. */
export async function fold(engine) {
  while (await unfolded(engine)) await coreOf(engine).database.call(foldTallies, { least: 1 })
}

/** Stops the database's clock, and gives a function that sets it. */
export async function clockOf(engine) {
  const sql = sqlOf(engine)
  await sql(`CREATE TABLE certeza.stopped AS SELECT certeza.now() AS at;
    CREATE OR REPLACE FUNCTION certeza.now() RETURNS timestamptz LANGUAGE sql STABLE
      RETURN (SELECT at FROM certeza.stopped)`)
  return (at) => sql(`UPDATE certeza.stopped SET at = '${at}'`)
}
