import { PGlite, type PGliteOptions } from '@electric-sql/pglite'

/** Creates a database. The caller closes it. */
export async function initialise(options: PGliteOptions): Promise<PGlite> {
  const pglite = await PGlite.create(options)
  // Nothing can connect to the templates to vacuum them, so transaction ids would one day wrap.
  await pglite.exec('UPDATE pg_database SET datistemplate = false')
  await pglite.exec('DROP DATABASE template0')
  await pglite.exec('DROP DATABASE template1')
  return pglite
}
