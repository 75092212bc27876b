import { readdirSync } from 'node:fs'
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from 'vitest'
import { textPdf } from '../documents/files.ts'
import { invoice } from '../documents/support.ts'
import { email, journey } from '../journeys/support.ts'
import { csv, row } from '../reservations/support.ts'
import { describeIf, postgresStage, postgresUrl, times } from '../support/engine.ts'
import { hasPgBouncer, startPgBouncer } from '../support/pgbouncer.ts'
import { openWitness } from '../support/processes.ts'
import { openProxy } from '../support/proxy.ts'
import { skipS3, startS3 } from '../support/s3.ts'
import { mailServer } from '../support/smtp.ts'
import { expectToOutlast } from './blob-outage.ts'
import { apiHost, describeWithDisks, SOON, shipped, smallDisk, workerHost } from './support.ts'

const LONG = { timeout: 300_000 }

describeIf(
  postgresUrl && hasPgBouncer && !skipS3(),
  'PostgreSQL, PgBouncer and SeaweedFS',
  'With S3',
  () => {
    let s3
    beforeAll(async () => {
      s3 = await startS3()
    })
    afterAll(() => s3?.stop())

    it(
      'hosts that share only it and PgBouncer ship orders, mail guests and read documents',
      LONG,
      async () => {
        const [witness, smtp, pooler] = await Promise.all([
          openWitness(),
          mailServer(),
          startPgBouncer(),
        ])
        const env = {
          ...{ CERTEZA_DATABASE: pooler.url, CERTEZA_SCHEMA: postgresStage().schema },
          ...{ CERTEZA_BLOBS: s3.location(), CERTEZA_SMTP_URL: smtp.url, WITNESS: witness.url },
        }
        // All at once, on an empty database.
        const hosts = await Promise.all([
          ...times(2, () => apiHost(env, '--no-worker')),
          ...times(2, () => workerHost(env, '--concurrency', '5')),
        ])
        const [front, back] = hosts
        await front.setUp()
        await back.publish(journey([email('hola')], { trigger: { event: 'reservation.created' } }))

        const pdf = await textPdf([invoice('A-77')])
        const document = await front.upload(pdf, { pipeline: 'invoices' })
        const guests = times(5, (number) => `guest${number}`)
        const draft = await front.importFile(
          csv(...guests.map((id) => row(id))),
          '&preview=true&enroll=true',
        )
        await back.api.ok('POST', `/imports/${draft.body.id}/start`, {})
        const orders = times(40, (number) => `order ${number}`)
        for (const id of orders) {
          const run = await front.api.ok('POST', '/runs', {
            workflow: 'order',
            input: { id, approve: true },
          })
          await back.api.ok('POST', `/runs/${run.id}/signals/approved`, true)
        }

        expect(await back.processed(document.id)).toMatchObject({ status: 'completed' })
        const read = async (path) => {
          const headers = { authorization: `Bearer ${back.api.key}` }
          const reply = await fetch(`${back.api.base}/documents/${document.id}/${path}`, {
            headers,
          })
          return Buffer.from(await reply.arrayBuffer())
        }
        expect(String(await read('text'))).toContain('Folio: A-77')
        expect(await read('files/1')).toEqual(pdf)
        expect((await read('pages/1/image')).toString('hex', 0, 3)).toBe('ffd8ff')

        expect(await front.imported(draft.body.id)).toMatchObject({
          status: 'completed',
          enrolled: 5,
        })
        await front.untilAllEnded()
        expect(smtp.mails.map(({ to }) => to).sort()).toEqual(
          guests.map((id) => `${id}@example.com`),
        )
        const completed = () => front.api.ok('GET', '/runs?workflow=order&status=completed')
        await expect.poll(async () => (await completed()).items, SOON).toHaveLength(orders.length)
        expect(shipped(witness)).toEqual(orders.sort())

        for (const { child, ended, folder } of hosts) {
          child.kill('SIGTERM')
          const { code, stdout, stderr } = await ended
          expect(code).toBe(0)
          expect(stdout + stderr).not.toMatch(/Warning|"level":[45]0/)
          expect(stdout + stderr).not.toContain(s3.accessKeyId)
          expect(readdirSync(folder).filter((name) => !name.startsWith('tsx-'))).toEqual([])
        }
      },
    )

    it('down, uploads are refused clearly, and work waits for it', LONG, async () => {
      const { url, down, up } = await openProxy(s3.endpoint)
      const cause = /The blob store at \S+ could not be reached/
      await expectToOutlast({ blobs: s3.location({ via: url }), fail: down, mend: up, cause })
    })

    describeWithDisks('and a full temporary folder', () => {
      it('uploads are refused clearly, and work waits for room', LONG, async () => {
        const { folder, fill, free } = smallDisk(5)
        vi.stubEnv('TMPDIR', folder)
        onTestFinished(() => void vi.unstubAllEnvs())
        const cause = /uploads wait for S3 \(TMPDIR, now \S+\) has no room/
        await expectToOutlast({ blobs: s3.location(), fail: fill, mend: free, cause })
      })
    })
  },
)
