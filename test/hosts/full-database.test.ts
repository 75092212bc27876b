import { randomBytes } from 'node:crypto'
import { join } from 'node:path'
import { createEngine, effect, workflow } from 'certeza'
import { expect, it, onTestFinished } from 'vitest'
import { fails } from '../cli/command.ts'
import { hasPostgresPrograms } from '../support/cluster.js'
import { describeIf, gate } from '../support/engine.ts'
import { ADMIN_KEY, serve } from '../support/server.ts'
import { cluster, describeWithDisks, SOON, smallDisk } from './support.ts'

// Too large for the room that is left in any page, even compressed.
const bulky = () => randomBytes(45_000).toString('base64')

/** Fills the disk under a working service, first for its tables and then for its log. */
async function fillAndFree(disk, database, restart?) {
  const sent = []
  const ids = []
  const ship = effect({ name: 'ship', timeout: '5m', send: (id) => void sent.push(id) })
  const labelling = gate()
  const order = workflow({ name: 'order' }, async (ctx) => {
    await ctx.waitForSignal('approved')
    const label = async () => {
      if (ctx.runId === ids[1]) await labelling.pass()
      return bulky()
    }
    await ctx.step('label', label, { retry: { attempts: 1 } })
    await ctx.effect('ship', ship, ctx.runId)
  })
  const errors = []
  const onError = ({ message }) => errors.push(message)
  const engine = await createEngine({ database, workflows: [order], effects: [ship], onError })
  onTestFinished(() => engine.close())
  const { api, url, logs } = await serve(engine)
  await engine.work({ lease: '5s' })
  for (let count = 0; count < 5; count++) ids.push((await engine.start(order)).id)
  await engine.signal(ids[0], 'approved')
  await engine.result(ids[0])

  // The disk fills in the middle of a step. Even a signal sent after that could need a new page.
  await engine.signal(ids[1], 'approved')
  await labelling.reached
  disk.fill()
  labelling.open()
  const reach = { CERTEZA_URL: url, CERTEZA_KEY: ADMIN_KEY }
  const [error, reply, line] = await Promise.all([
    engine.start(order, bulky()).catch((thrown) => thrown),
    api.send('POST', '/runs', { workflow: 'order', input: bulky() }),
    fails(['runs', 'start', 'order', '--input', JSON.stringify(bulky())], reach),
  ])
  expect(error).toMatchObject({
    code: 'database_unavailable',
    message: expect.stringMatching(/No space left on device\. Free some/),
  })
  expect([reply.status, reply.body.code]).toEqual([503, 'unavailable'])
  for (const text of [reply.body.detail, line]) expect(text).toContain('database is down or full')
  expect(JSON.stringify(logs)).toContain('No space left on device')
  await expect.poll(() => errors.join()).toContain('No space left on device')

  // A server that cannot begin another file of its log stops.
  const useUpLog = () =>
    engine
      .transaction((sql) =>
        sql.query(`SELECT pg_switch_wal(); SELECT pg_logical_emit_message(true, '', '')`),
      )
      .catch(({ message }) => message)
  await expect.poll(useUpLog).toMatch(/has stopped|pg_wal|terminated/)

  disk.free()
  await restart?.()
  await expect.poll(() => engine.runs.get(ids[0]), SOON).toMatchObject({ status: 'completed' })
  ids.push((await engine.start(order, bulky())).id)
  for (const id of ids.slice(2)) await engine.signal(id, 'approved')
  await Promise.all(ids.map((id) => engine.result(id)))
  expect(sent.sort()).toEqual(ids.sort())
}

const PROMISE = 'gives a clear error, loses nothing, and goes on once there is room'

describeWithDisks('A full disk', () => {
  it(`under the embedded database ${PROMISE}`, { timeout: 300_000 }, async () => {
    const disk = smallDisk(150)
    await fillAndFree(disk, { folder: join(disk.folder, 'data') })
  })

  it('is named by a first start', async () => {
    const disk = smallDisk(10)
    const line = await fails(['migrate', '--database', join(disk.folder, 'data')])
    expect(line).toMatch(/^certeza: The embedded database in .* Check that the disk has room/s)
  })

  describeIf(hasPostgresPrograms, "PostgreSQL's programs", 'under PostgreSQL', () => {
    it(PROMISE, { timeout: 300_000 }, async () => {
      const disk = smallDisk(100)
      const server = await cluster({ parent: disk.folder, initdb: ['--wal-segsize=1'] })
      await fillAndFree(disk, server.url, () => server.kill().then(server.start))
    })
  })
})
