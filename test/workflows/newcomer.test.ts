import { createEngine, effect, workflow } from 'certeza'
import pg from 'pg'
import { expect, it, onTestFinished, vi } from 'vitest'
import { onBothDatabases, onPostgres, postgresUrl, run } from '../support/engine.ts'

const known = workflow({ name: 'known' }, (ctx) => ctx.sleep('rest', '1h'))
const forgotten = workflow({ name: 'forgotten' }, () => 'done')
const ship = effect({ name: 'ship', send: async () => {} })

it('a wrong argument is shown on one short line, however much it holds', async () => {
  const workflows = Object.fromEntries([...Array(50).keys()].map((n) => [`flow${n}`, known]))
  const { message } = await createEngine({ database: 'postgres://', workflows }).catch((e) => e)
  expect(message).toMatch(/^workflows is \{ flow0: .{200,300}…\. Give an array\.$/)
})

onBothDatabases('A first program', (stage) => {
  it('hears on stderr of each workflow that it starts and no worker has, once', async () => {
    const stderr = vi.spyOn(console, 'error').mockImplementation(() => {})
    onTestFinished(() => stderr.mockRestore())
    const engine = await stage().working({ workflows: [known], onError: undefined })
    for (const flow of [known, forgotten, forgotten]) await engine.start(flow)
    await expect.poll(() => stderr.mock.calls.length, { timeout: 60_000 }).toBeGreaterThan(0)
    await engine.close()
    expect(stderr.mock.calls).toEqual([
      [expect.stringMatching(/"forgotten" version 1 are queued.*call engine\.work\(\)/)],
    ])
  })

  it('is told that an effect needs a name first', async () => {
    const flow = workflow({ name: 'flow' }, (ctx) => ctx.effect(ship, {}))
    const engine = await stage().working({ workflows: [flow], effects: [ship] })
    await expect(run(engine, flow)).rejects.toThrow(/^The name of an effect is Effect .* Give text/)
  })
})

onPostgres('A Pool given as the transaction', (stage) => {
  it('is refused, since the run would outlive a rollback', async () => {
    const transaction = new pg.Pool({ connectionString: postgresUrl })
    onTestFinished(() => transaction.end())
    const engine = await stage().open({ workflows: [known] })
    const { id } = await engine.start(known)
    const calls = [
      () => engine.start(known, undefined, { transaction }),
      () => engine.signal(id, 'go', undefined, { transaction }),
      () => engine.runs.cancel(id, { transaction }),
    ]
    for (const call of calls) await expect(call()).rejects.toThrow(/is a Pool.*pool\.connect\(\)/)
    expect((await engine.runs.list()).items).toMatchObject([{ id, status: 'queued' }])
  })
})
