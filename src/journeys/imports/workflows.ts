import { Cancelled, type Client, RunEnded, type Workflow, workflow } from '../../index.ts'
import { type Host, perHost } from '../../server/module.ts'
import { deleteFile } from './files.ts'
import { loadPart } from './load.ts'
import type { Import } from './schemas.ts'
import { endImport } from './store.ts'

/** Each takes an import's id. */
interface Importer {
  load: Workflow<string, void>
  /** Started before the first byte is stored, so that no crash can leave a file behind. */
  expire: Workflow<string, void>
}

const LOADING = { retry: { attempts: 10, maxDelay: '1m' }, heartbeatTimeout: '2m' } as const
const TIDYING = { retry: { attempts: 200, maxDelay: '1h' } } as const
const KEYS_AT_ONCE = 10_000

export const importerOf = perHost(
  (host): Importer => ({
    load: workflow({ name: 'journeys.import' }, async (ctx, id: string) => {
      const { tenant } = ctx
      let status: Import['status'] = 'completed'
      try {
        for (let part = 0, more = true; more; part++) {
          const job = { tenant, id, part }
          more = await ctx.step(`part ${part + 1}`, (step) => loadPart(host, job, step), LOADING)
        }
      } catch (error) {
        status = error instanceof Cancelled ? 'cancelled' : 'failed'
        throw error
      } finally {
        const finish = async (): Promise<void> => {
          await tidy(host, tenant, id)
          await endImport(host.database, id, ['loading'], status)
          await endExpiry(host, host.engine.tenant(tenant), id)
        }
        await ctx.cleanup(() => ctx.step('delete the file', finish, TIDYING))
      }
    }),
    expire: workflow({ name: 'journeys.import-expiry' }, async (ctx, id: string) => {
      const expire = async (): Promise<void> => {
        await endImport(host.database, id, ['draft'], 'expired')
        const [loading] = await host.database.read<{ runId: string }>(
          `SELECT run_id AS "runId" FROM certeza.imports WHERE id = $1 AND status = 'loading'`,
          [id],
        )
        // A run that is cancelled before it begins, or that keeps crashing, tidies nothing.
        const run = loading && (await host.engine.tenant(ctx.tenant).runs.get(loading.runId))
        if (run && !['cancelled', 'failed'].includes(run.status)) return
        await tidy(host, ctx.tenant, id)
        await endImport(host.database, id, ['loading'], 'failed')
      }
      try {
        await ctx.waitForSignal('settled', { timeout: '1d' })
      } finally {
        await ctx.cleanup(() => ctx.step('delete the file', expire, TIDYING))
      }
    }),
  }),
)

/** Has the run that guards an upload look at it now, and not after a day. */
export async function endExpiry(host: Host, client: Client, id: string): Promise<void> {
  const run = await client.start(importerOf(host).expire, id, { key: id })
  await client.signal(run.id, 'settled').catch((error: unknown) => {
    if (!(error instanceof RunEnded)) throw error
  })
}

async function tidy({ engine, database }: Host, tenant: string, id: string): Promise<void> {
  await deleteFile(engine.tenant(tenant).blobs, id)
  let deleted: unknown[]
  do {
    deleted = await database.rows(
      `DELETE FROM certeza.import_keys WHERE ctid = ANY (ARRAY(
         SELECT ctid FROM certeza.import_keys WHERE import = $1 LIMIT ${KEYS_AT_ONCE})) RETURNING true`,
      [id],
    )
  } while (deleted.length === KEYS_AT_ONCE)
}
