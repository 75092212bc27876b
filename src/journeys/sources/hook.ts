import { z } from 'zod'
import { newId } from '../../core/ids.ts'
import { Problem } from '../../server/http/problem.ts'
import type { Host } from '../../server/module.ts'
import { type Route, rootRoute } from '../../server/route.ts'
import { Value } from '../../server/schemas/common.ts'
import { hashOf } from '../../server/secrets.ts'
import { itemsOf, readNotice } from './notices.ts'
import type { Subject } from './settle.ts'
import { findSources, type StoredSource } from './store.ts'
import { startSettling } from './workflow.ts'

export const HOOK_PATH = '/hooks/sources'

const MOST_NOTICES = 500
const Received = z.object({ received: z.int().meta({ description: 'Notices of a reservation' }) })

async function sourceAt({ database }: Host, token: string): Promise<StoredSource> {
  const [source] = await findSources(database, 'token_hash = $1', [hashOf(token)])
  if (source) return source
  throw new Problem('not_found', 'No source has this URL. It may have been replaced or deleted.')
}

async function receive(host: Host, source: StoredSource, body: unknown): Promise<number> {
  const items = itemsOf(body, source.settings)
  if (items.length > MOST_NOTICES) {
    throw new Problem('too_large', `Send at most ${MOST_NOTICES} notices in one call.`)
  }
  const notices = items.map((item) => {
    const { values, ...notice } = readNotice(item, source.settings)
    const payload = values && host.secrets.seal(JSON.stringify(values))
    return { ...notice, id: newId(), payload, status: notice.reason ? 'ignored' : 'pending' }
  })
  const distinct = new Map(notices.map((notice) => [notice.key ?? notice.id, notice]))
  await host.database.connected(async (transaction, database) => {
    const stored = await database.rows<Subject & { isNew: boolean }>(
      `INSERT INTO certeza.source_deliveries AS d (source, id, key, type, reservation, property, payload, status, reason, received_at)
       SELECT $1, n.*, certeza.now() FROM jsonb_to_recordset($2::jsonb)
         n (id uuid, key text, type text, reservation text, property text, payload text, status text, reason text)
       ON CONFLICT (key, source) DO UPDATE SET copies = d.copies + 1
       RETURNING source, reservation, property, copies = 1 AND status = 'pending' AS "isNew"`,
      [source.uid, JSON.stringify([...distinct.values()])],
    )
    const subjects = stored.flatMap(({ isNew, ...subject }) => (isNew ? [subject] : []))
    await startSettling(host, host.engine.tenant(source.tenant), subjects, transaction)
    // Each call clears more old deliveries than it can add. Calls do not queue for the source's row.
    await database.rows(
      `WITH swept AS (
         DELETE FROM certeza.source_deliveries WHERE source = $1 AND id IN (
           SELECT id FROM (SELECT id, received_at FROM certeza.source_deliveries WHERE source = $1 ORDER BY id LIMIT $2) oldest
           WHERE received_at < certeza.now() - interval '14 days'))
       UPDATE certeza.sources SET heard_at = certeza.now()
       WHERE uid = (SELECT uid FROM certeza.sources WHERE uid = $1 FOR UPDATE SKIP LOCKED)`,
      [source.uid, distinct.size + 20],
    )
  })
  return notices.filter(({ reason }) => !reason).length
}

export const hookRoutes: Route[] = [
  rootRoute({
    id: 'receiveSourceWebhook',
    method: 'post',
    path: `${HOOK_PATH}/{token}`,
    summary: "A source's URL, which a hotel system calls",
    body: Value,
    response: Received,
    async handle({ host, params, body }) {
      return { received: await receive(host, await sourceAt(host, params.token), body) }
    },
  }),
  rootRoute({
    id: 'checkSourceWebhook',
    method: 'get',
    path: `${HOOK_PATH}/{token}`,
    summary: 'For a hotel system that tries the URL before it subscribes',
    response: Received,
    async handle({ host, params }) {
      await sourceAt(host, params.token)
      return { received: 0 }
    },
  }),
]
