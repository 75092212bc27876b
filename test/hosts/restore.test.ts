import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { succeeds } from '../cli/command.ts'
import { textPdf } from '../documents/files.ts'
import { invoice } from '../documents/support.ts'
import { hasPostgresPrograms } from '../support/cluster.js'
import { describeIf, temporaryFolder } from '../support/engine.ts'
import { openWitness } from '../support/processes.ts'
import { apiHost, cluster, SOON, shipped, workerHost } from './support.ts'

describeIf(hasPostgresPrograms, "PostgreSQL's programs", 'A restored dump', () => {
  it('carries on with its blobs, and sends again whatever was not cancelled first', {
    timeout: 300_000,
  }, async () => {
    const [server, witness] = await Promise.all([cluster(), openWitness()])
    const [blobs, copy] = [temporaryFolder(), temporaryFolder()]
    const live = await apiHost({
      CERTEZA_DATABASE: server.url,
      CERTEZA_BLOBS: blobs,
      WITNESS: witness.url,
    })
    await live.setUp()
    const document = await live.read(textPdf([invoice('A-77')]))
    const runs = {}
    for (const id of ['cancelled', 'overlooked', 'waiting']) {
      runs[id] = (
        await live.api.ok('POST', '/runs', { workflow: 'order', input: { id, approve: true } })
      ).id
    }
    const approve = (api, id) => api.ok('POST', `/runs/${runs[id]}/signals/approved`, true)

    const dump = join(server.folder, 'certeza.dump')
    await server.run('pg_dump', '--format=custom', '--schema=certeza', `--file=${dump}`, server.url)
    cpSync(blobs, copy, { recursive: true })
    await approve(live.api, 'cancelled')
    await approve(live.api, 'overlooked')
    await witness.until('shipped', 2)
    live.child.kill('SIGKILL')

    await server.query('CREATE DATABASE restored')
    const url = server.url.replace(/postgres$/, 'restored')
    await server.run('pg_restore', '--single-transaction', '--no-owner', `--dbname=${url}`, dump)
    const env = { CERTEZA_DATABASE: url, CERTEZA_BLOBS: copy, WITNESS: witness.url }
    const { api, get, reach, output } = await apiHost(env, '--no-worker')
    expect(output.stdout).not.toContain('Warning')
    expect(await get(document.id)).toEqual(document)
    expect(JSON.stringify(await api.ok('GET', `/documents/${document.id}/text`))).toContain('A-77')
    for (const id of Object.keys(runs)) await approve(api, id)
    await succeeds(['runs', 'cancel', runs.cancelled, '--no-cleanup'], reach)
    expect(shipped(witness)).toEqual(['cancelled', 'overlooked'])

    await workerHost(env)
    const statuses = async () =>
      (await api.ok('GET', '/runs?workflow=order')).items.map(({ status }) => status)
    await expect.poll(statuses, SOON).toEqual(['completed', 'completed', 'cancelled'])
    expect(shipped(witness)).toEqual(['cancelled', 'overlooked', 'overlooked', 'waiting'])
  })
})
