import { randomBytes } from 'node:crypto'
import { statSync } from 'node:fs'
import { join } from 'node:path'
import { createEngine, workflow } from 'certeza'
import { expect, it } from 'vitest'
import { onPostgres, postgresUrl, query, temporaryFolder } from '../support/engine.ts'
import { openWitness } from '../support/processes.ts'
import { apiAt, certeza, fails, inProject, serving, succeeds } from './command.ts'

const FLOWS = ['--workflows', inProject('test/cli/fixtures/flows.js')]
const never = new Promise(() => {})

onPostgres('Moving an installation', (stage) => {
  it('carries on at the target whatever was waiting, and repeats no step or effect', async () => {
    let moved = false
    const witness = await openWitness(({ name, order }) => {
      if (moved) return
      if (name === 'desk' || (order === 'in flight' && name === 'shipped')) return never
      return { lost: name === 'shipped' && order === 'doubt' }
    })
    const env = { WITNESS: witness.url }
    const ordersAt = (name) => witness.seen(name).map(({ order }) => order)
    const folder = temporaryFolder()
    const [data, file, blobs] = ['data', 'all.certeza', 'blobs'].map((name) => join(folder, name))
    const scan = randomBytes(300_000)

    const library = await createEngine({ database: { folder: data } })
    await library.schedules.set({
      name: 'hourly',
      workflow: workflow({ name: 'order' }, async () => {}),
      input: { name: 'scheduled' },
      cron: `${(new Date().getUTCMinutes() + 40) % 60} * * * *`,
      timeZone: 'UTC',
    })
    await library.blobs.put('', { key: 'empty' })
    await library.tenant('Hotel Ñ').blobs.put(scan, { key: 'scans/1.pdf' })
    await library.close()

    const source = await serving(['--database', data, '--lease', '10m', ...FLOWS], env)
    const hotel = encodeURIComponent('Hotel Ñ')
    const key = await apiAt(
      source.url,
      source.adminKey,
      hotel,
    )('/keys', { name: 'Desk', role: 'viewer' })
    const runs = {}
    async function start(name, wait, expected) {
      runs[name] = (await source.api('/runs', { workflow: 'order', input: { name, wait } })).id
      await expect.poll(() => source.api(`/runs/${runs[name]}`)).toMatchObject(expected)
    }
    await start('done', undefined, { status: 'completed' })
    await start('asleep', 'sleep', { waitingFor: [{ kind: 'timer' }] })
    await start('signalled', 'signal', { waitingFor: [{ kind: 'signal' }] })
    await start('reviewed', 'task', { waitingFor: [{ kind: 'task' }] })
    await start('parent', 'child', { waitingFor: [{ kind: 'child' }] })
    await start('doubt', undefined, { waitingFor: [{ state: 'needs_person' }] })
    await start('in flight', undefined, { effects: { unknown: 1 } })
    await start('leased', 'line', { running: [{ step: 'desk' }] })
    await start('first', 'line', { waitingFor: [{ position: 1 }] })
    await start('second', 'line', { waitingFor: [{ position: 2 }] })
    const [child] = (await source.api(`/runs?parent=${runs.parent}`)).items
    await expect.poll(() => source.api(`/runs/${child.id}`)).toMatchObject({ status: 'waiting' })
    await witness.until('shipped', 3)
    await witness.until('desk')
    const history = await source.api(`/runs/${runs.done}/history`)

    expect(await fails(['export', file, '--database', data])).toMatch(/in use by process \d+/)
    source.child.kill('SIGKILL')
    await source.ended
    moved = true
    const exported = await succeeds(['export', file, '--database', data])
    expect(exported.stderr).toMatch(/rows and 2 blobs.*do not run the source again/s)
    expect(statSync(file).mode & 0o777).toBe(0o600)

    const { schema, open } = stage()
    const there = ['--database', postgresUrl, '--schema', schema, '--blobs', blobs]
    expect((await succeeds(['import', file, ...there])).stderr).toContain('Do not run the source')
    await query(`CREATE OR REPLACE FUNCTION ${schema}.now() RETURNS timestamptz LANGUAGE sql STABLE
      RETURN date_trunc('milliseconds', statement_timestamp() + interval '61 minutes')`)
    const target = await serving([...there, ...FLOWS], env)
    expect(target.adminKey).toBeUndefined()
    const api = apiAt(target.url, source.adminKey)
    expect(await apiAt(target.url, key.secret, hotel)('/runs')).toEqual({ items: [], next: null })
    expect(await api(`/runs/${runs.done}/history`)).toEqual(history)

    await api(`/runs/${runs.signalled}/signals/go`, {})
    await api(`/runs/${child.id}/signals/go`, {})
    const [task] = (await api('/tasks?status=open')).items
    await api(`/tasks/${task.id}/decision`, { choice: 'yes' })
    const doubts = async () => (await api('/effects?state=needs_person')).items
    await expect
      .poll(async () => (await doubts()).map(({ input }) => input))
      .toEqual(['in flight', 'doubt'])
    for (const { id } of await doubts())
      await api(`/effects/${id}/confirm`, { result: { id: 'x' } })

    const everyOrder = [...Object.keys(runs), 'parent/inner', 'scheduled'].sort()
    await expect
      .poll(async () => (await api('/runs')).items.map(({ status }) => status))
      .toEqual(everyOrder.map(() => 'completed'))
    expect(ordersAt('shipped').sort()).toEqual(everyOrder)
    expect(ordersAt('packed').sort()).toEqual(everyOrder)
    // Only the step that was cut off ran again, and the line kept its order.
    expect(ordersAt('desk').filter((order) => order !== 'leased')).toEqual(['first', 'second'])
    expect(ordersAt('desk')).toHaveLength(4)

    const engine = await open({ blobs })
    expect((await engine.tenant('Hotel Ñ').blobs.get('scans/1.pdf')).equals(scan)).toBe(true)
    expect(await engine.blobs.get('empty')).toHaveLength(0)

    // And back again, through a pipe, with a warning since this source is still running.
    const back = join(folder, 'back')
    const out = certeza(['export', '-', ...there])
    const into = certeza(['import', '-', '--database', back])
    out.child.stdout.removeAllListeners('data').setEncoding('latin1')
    out.child.stdout.on('data', (bytes) => into.child.stdin.write(bytes, 'latin1'))
    expect((await out.ended).stderr).toContain('Warning: 1 worker may still be running')
    into.child.stdin.end()
    expect(await into.ended).toMatchObject({ code: 0, stdout: '' })
    const again = await createEngine({ database: { folder: back } })
    try {
      expect(await again.runs.list()).toEqual(await engine.runs.list())
      expect((await again.tenant('Hotel Ñ').blobs.get('scans/1.pdf')).equals(scan)).toBe(true)
    } finally {
      await again.close()
    }
  }, 300_000)
})
