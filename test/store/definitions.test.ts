import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { createEngine, workflow } from 'certeza'
import { expect, it, onTestFinished } from 'vitest'
import { onBothDatabases, temporaryFolder, times } from '../support/engine.ts'

const versions = ({ items }) => items.map(({ name, version }) => `${name} ${version}`)

onBothDatabases('versioned definitions', (stage) => {
  it('are numbered from 1 and never change, and an equal body is not a new version', async () => {
    const { definitions } = await stage().open()
    const first = { steps: ['greet'], since: new Date(5), note: 'a\0b' }
    const published = await definitions.publish('journey', 'stay', first, { by: 'editor' })
    expect(published).toMatchObject({ version: 1, body: first, by: 'editor' })
    const { note, since, steps } = first
    expect(await definitions.publish('journey', 'stay', { note, since, steps })).toEqual(published)
    await definitions.publish('journey', 'stay', { steps: [] })
    expect(await definitions.publish('journey', 'stay', first)).toMatchObject({ version: 3 })
    expect(await definitions.get('journey', 'stay', 1)).toEqual(published)
    expect(await definitions.get('journey', 'stay')).toMatchObject({ version: 3, by: null })
    await expect(definitions.get('journey', 'stay', 4)).rejects.toThrow(
      'no version 4 of the journey',
    )
    await expect(definitions.get('journey', 'stay', '1')).rejects.toThrow('version is "1"')
    await expect(definitions.publish('journey', 'stay', () => {})).rejects.toThrow(
      'cannot be stored',
    )
  })

  it('published at once each get a number, with no gap; equal ones share theirs', async () => {
    const place = stage()
    const engines = [await place.open(), await place.open()]
    const publish = (name, body) => (index) =>
      engines[index % 2].definitions.publish('journey', name, body ?? index)
    const all = await Promise.all(times(12, publish('different')))
    expect(all.map(({ version }) => version).sort((a, b) => a - b)).toEqual(times(12, (n) => n + 1))
    for (const [index, { version }] of all.entries()) {
      expect((await engines[0].definitions.get('journey', 'different', version)).body).toBe(index)
    }
    const equal = await Promise.all(times(12, publish('equal', 'same')))
    expect(equal.map(({ version }) => version)).toEqual(times(12, () => 1))
  })

  it('belong to one tenant and kind, and are listed a page at a time', async () => {
    const engine = await stage().open()
    const { definitions } = engine.tenant('acme')
    for (const [index, name] of [...'abbbc'].entries())
      await definitions.publish('journey', name, index)
    await definitions.publish('pipeline', 'b', 0)
    expect(await engine.definitions.publish('journey', 'b', 0)).toMatchObject({ version: 1 })
    await expect(engine.definitions.get('journey', 'a')).rejects.toMatchObject({
      code: 'not_found',
    })
    for (const [name, first, second] of [
      [undefined, ['a 1', 'b 3'], ['c 1']],
      ['b', ['b 3', 'b 2'], ['b 1']],
    ]) {
      const page = await definitions.list({ kind: 'journey', name, limit: 2 })
      const rest = await definitions.list({ kind: 'journey', name, cursor: page.next })
      expect([versions(page), versions(rest), rest.next]).toEqual([first, second, null])
    }
  })

  it('published in a transaction that rolls back use up no number', async () => {
    const engine = await stage().open()
    const undone = engine.transaction(async (transaction) => {
      await engine.definitions.publish('journey', 'stay', 'draft', { transaction })
      throw new Error('Not yet')
    })
    await expect(undone).rejects.toThrow('Not yet')
    expect(await engine.definitions.publish('journey', 'stay', 'final')).toMatchObject({
      version: 1,
    })
  })

  it('pin a run, and a child that starts after a newer one is published', async () => {
    const read = (ctx, version) =>
      ctx.step('read', async () => {
        return (await engine.tenant(ctx.tenant).definitions.get('prices', 'rooms', version)).body
      })
    const child = workflow({ name: 'child' }, read)
    const quote = workflow({ name: 'quote' }, async (ctx, version) => {
      await ctx.waitForSignal('go')
      return [await read(ctx, version), await ctx.child('child', child, version)]
    })
    const engine = await stage().working({ workflows: [quote, child] })
    const acme = engine.tenant('acme')
    const ids = []
    for (const price of [100, 120]) {
      const { version } = await acme.definitions.publish('prices', 'rooms', price)
      ids.push((await acme.start(quote, version)).id)
    }
    for (const id of ids) await acme.signal(id, 'go')
    expect([await acme.result(ids[0]), await acme.result(ids[1])]).toEqual([
      [100, 100],
      [120, 120],
    ])
  })
})

onBothDatabases('engine.blobs', (stage) => {
  it('is shared by engines on one store, and says what to configure without one', async () => {
    const place = stage()
    const blobs = temporaryFolder()
    const { key } = await (await place.open({ blobs })).tenant('acme').blobs.put('scan')
    expect(String(await (await place.open({ blobs })).tenant('acme').blobs.get(key))).toBe('scan')
    await expect((await place.open()).blobs.put('scan')).rejects.toThrow('Pass `blobs`')
  })
})

it("the embedded database keeps each tenant's blobs in its own folder, across a restart", async () => {
  const folder = join(temporaryFolder(), 'data')
  const first = await createEngine({ database: { folder } })
  await first.blobs.put('ours', { key: 'k' })
  await first.tenant('acme').blobs.put('theirs', { key: 'k' })
  await first.close()
  expect(existsSync(join(folder, 'blobs'))).toBe(true)

  const engine = await createEngine({ database: { folder } })
  onTestFinished(() => engine.close())
  expect(String(await engine.tenant('default').blobs.get('k'))).toBe('ours')
  expect(String(await engine.tenant('acme').blobs.get('k'))).toBe('theirs')
  expect(await engine.tenant('other').blobs.has('k')).toBe(false)
})
