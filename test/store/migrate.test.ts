import { createEngine, workflow } from 'certeza'
import { expect, it, onTestFinished, vi } from 'vitest'
import * as thisRelease from '../../src/engine/engine.ts'
import { engineMigrations } from '../../src/store/migrations/index.ts'
import { fixture } from '../faults/support.ts'
import { onPostgres, postgresUrl, query, run, times } from '../support/engine.ts'
import { spawnWorker } from '../support/processes.ts'

const define = (make) => make({ name: 'echo' }, (ctx, input) => ctx.step('echo', () => input))
const echo = define(workflow)

/** The library as a later release, which has one more migration. */
async function laterRelease(migration) {
  vi.doUnmock('../../src/engine/engine.ts')
  vi.resetModules()
  vi.doMock('../../src/store/migrations/index.ts', () => ({
    engineMigrations: { ...engineMigrations, steps: [...engineMigrations.steps, migration] },
  }))
  const later = await import('certeza')
  const { openEngine } = await import('../../src/engine/engine.ts')
  // createEngine loads its engine when it is called, and this release's must still get its own.
  vi.doMock('../../src/engine/engine.ts', () => thisRelease)
  return async (schema) => {
    const workflows = [define(later.workflow)]
    const engine = await openEngine({ database: postgresUrl, schema, workflows })
    onTestFinished(() => engine.close())
    return engine
  }
}

const ADDITION = 'CREATE TABLE certeza.added AS SELECT 1 AS once'
const versions = async (schema) =>
  (await query(`SELECT version FROM ${schema}.migrations ORDER BY 1`)).map((row) => row.version)

onPostgres('migrations', (stage) => {
  const released = times(engineMigrations.steps.length, (index) => index + 1)

  it('replicas that start together on an empty database all start, and one migrates', async () => {
    const { schema, open } = stage()
    const processes = times(3, () => spawnWorker(fixture('steps'), { schema }))
    await Promise.all(processes.map(({ ready }) => ready))
    expect(await versions(schema)).toEqual(released)
    // Processes seldom start in the same instant; engines in one process do.
    await Promise.all(processes.map(({ stop }) => stop()))
    await query(`DROP SCHEMA ${schema} CASCADE`)
    await Promise.all(times(6, () => open()))
    expect(await versions(schema)).toEqual(released)
  })

  it('a later migration applies once, and runs from before it go on', async () => {
    const { schema, open } = stage()
    const { id } = await (await open()).start(echo, 'from before')
    const openLater = await laterRelease(ADDITION)
    const [engine] = await Promise.all(times(3, () => openLater(schema)))
    expect(await versions(schema)).toEqual([...released, released.length + 1])
    await engine.work()
    expect(await engine.result(id)).toBe('from before')
  })

  it('a later migration stops an older release, which says why and takes no more runs', async () => {
    const { schema, working, errors } = stage()
    const older = await working({ workflows: [echo] })
    const newer = await (await laterRelease(ADDITION))(schema)
    const refusal = { code: 'schema_too_new', message: expect.stringContaining('Upgrade Certeza') }
    await expect(older.start(echo, 1)).rejects.toMatchObject(refusal)
    const { id } = await newer.start('echo', 2)
    await expect.poll(() => errors[0]).toMatchObject(refusal)
    await older.close()
    expect(await newer.runs.get(id)).toMatchObject({ status: 'queued' })
    errors.length = 0
  })

  it('an older release refuses a newer schema', async () => {
    const { schema, open } = stage()
    await (await laterRelease(ADDITION))(schema)
    await expect(open()).rejects.toMatchObject({
      code: 'schema_too_new',
      message: expect.stringContaining(`version ${released.length + 1}`),
    })
  })

  it('a migration that fails changes nothing, and the older release works on', async () => {
    const { schema, working } = stage()
    const older = await working({ workflows: [echo] })
    const openLater = await laterRelease(`${ADDITION}; SELECT 1 / 0`)
    await expect(openLater(schema)).rejects.toThrow('is unchanged: division by zero')
    expect(await versions(schema)).toEqual(released)
    expect(await run(older, echo, 'still')).toBe('still')
  })

  it("a schema with another program's migrations in it is refused and left alone", async () => {
    const { schema } = stage()
    await query(`CREATE SCHEMA ${schema}; CREATE TABLE ${schema}.migrations AS SELECT 7 AS version`)
    await expect(createEngine({ database: postgresUrl, schema })).rejects.toThrow(
      'Give Certeza a schema of its own',
    )
    expect(await versions(schema)).toEqual([7])
  })
})
