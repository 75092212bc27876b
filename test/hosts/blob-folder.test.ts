import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { onPostgres, postgresUrl, temporaryFolder } from '../support/engine.ts'
import { expectToOutlast } from './blob-outage.ts'
import { describeWithDisks, smallDisk, workerHost } from './support.ts'

onPostgres('A blob folder', (stage) => {
  it('that another host does not share is pointed out, though its path is the same', async () => {
    const env = { CERTEZA_DATABASE: postgresUrl, CERTEZA_SCHEMA: stage().schema }
    const first = await workerHost(env, '--blobs', 'files')
    expect(first.output.stdout).toContain('files; other hosts must mount it too')
    const mounted = join(temporaryFolder(), 'mounted')
    symlinkSync(join(first.folder, 'files'), mounted)
    const sharing = await workerHost(env, '--blobs', mounted)
    for (const { output } of [first, sharing]) expect(output.stdout).not.toContain('Warning')

    const apart = await workerHost(env, '--blobs', 'files')
    expect(apart.output.stdout).toMatch(
      /Warning: This process has another blob store.* same --blobs/,
    )
    await expect.poll(() => apart.output.stderr).toContain('blob stores differ')
  })

  describeWithDisks('on a full disk', () => {
    it('refuses uploads clearly, and work waits for room', { timeout: 300_000 }, async () => {
      const { folder, fill, free } = smallDisk(5)
      const cause = /The blob folder \S+ has no room/
      await expectToOutlast({ blobs: join(folder, 'blobs'), fail: fill, mend: free, cause })
    })
  })
})
