import { z } from 'zod'
import { isId, newId } from '../../core/ids.ts'
import type { Database } from '../../store/database.ts'
import { badCursor, pageLimit, toPage } from '../../store/page.ts'
import { ADMINS } from '../access/roles.ts'
import { Problem } from '../http/problem.ts'
import { type Rich, type Route, route } from '../route.ts'
import { Id, mapPage, PageQuery, pageOf, Time } from '../schemas/common.ts'
import { delivererOf, TEST_EVENT } from './deliver.ts'
import { ServiceEvent } from './event.ts'
import { found, THIS_ONE } from './subscription-routes.ts'

const MOST_TESTS_AT_ONCE = 5

const Status = z.enum(['waiting', 'sending', 'delivered', 'failed'])

const Delivery = z
  .object({
    event: ServiceEvent,
    status: Status,
    runId: Id.nullable(),
    webhookId: Id.meta({ description: 'The `webhook-id` header' }),
    attempts: z.int(),
    error: z.string().nullable().meta({ description: 'Why the last attempt failed' }),
    endedAt: Time.nullable(),
  })
  .meta({ id: 'Delivery' })

type Delivery = Rich<z.output<typeof Delivery>>

const UNSENT = { attempts: 0, error: null, endedAt: null }
const THAT_DELIVERY = 'subscription = $1 AND webhook_id = $2'

const ofLedger = (type: string): string =>
  `jsonb_path_query_array(e.ledger, '$[*] ? (@.type == "${type}")')`

export const deliveryRoutes: Route[] = [
  route({
    id: 'listDeliveries',
    method: 'get',
    path: '/subscriptions/{id}/deliveries',
    summary: "List a subscription's deliveries of the last 14 days, newest first",
    roles: ADMINS,
    query: PageQuery.extend({ status: Status.optional() }),
    response: pageOf(Delivery),
    async handle({ database, tenant, params: { id }, query }) {
      const { cursor = null, status = null } = query
      if (cursor !== null && !/^\d{1,18}$/.test(cursor)) throw badCursor(cursor)
      const limit = pageLimit(query)
      const rows = await database.read<Delivery & { seq: number }>(
        `SELECT seq, event, d.status, d.run_id AS "runId", webhook_id AS "webhookId", ended_at AS "endedAt",
                coalesce(jsonb_array_length(${ofLedger('attempt')}), 0) AS attempts,
                ${ofLedger('answer')} #>> '{-1,error,message}' AS error
         FROM (SELECT * FROM certeza.deliveries
               WHERE subscription = $1 AND ($2::bigint IS NULL OR seq < $2) AND ($3::text IS NULL OR status = $3)
               ORDER BY seq DESC LIMIT $4) d
         LEFT JOIN LATERAL (SELECT ledger FROM certeza.effects WHERE id = (
           SELECT effect_id FROM certeza.effect_links WHERE run_id = d.run_id ORDER BY effect_id DESC LIMIT 1)) e ON true
         ORDER BY seq DESC`,
        [await uidOf(database, tenant, id), cursor, status, limit + 1],
      )
      const page = toPage(rows, limit, ({ seq }) => String(seq))
      return mapPage(page, ({ seq: _, ...delivery }) => delivery)
    },
  }),
  route({
    id: 'testSubscription',
    method: 'post',
    path: '/subscriptions/{id}/test',
    summary: 'Send a test event, once and ahead of any that wait',
    roles: ADMINS,
    status: 202,
    response: Delivery,
    async handle({ host, client, database, tenant, params: { id } }) {
      const subscription = await uidOf(database, tenant, id)
      const { event, tests } = found(
        await database.rows<{ event: ServiceEvent; tests: number }>(
          `SELECT certeza.new_event($1, $2, json_build_object('subscriptionId', $3::text)) AS event, count(*)::int AS tests
           FROM certeza.deliveries WHERE subscription = $4 AND status = 'sending' AND event->>'type' = $2`,
          [tenant, TEST_EVENT, id, subscription],
        ),
      )
      if (tests >= MOST_TESTS_AT_ONCE) {
        throw new Problem('too_many', `${tests} tests are under way. Wait for their outcome.`)
      }
      const webhookId = newId()
      const delivery = { subscription, webhookId, event }
      const { id: runId } = await client.start(delivererOf(host).workflow, delivery)
      await database.rows(
        `INSERT INTO certeza.deliveries (subscription, event, status, run_id, webhook_id, started_at)
         VALUES ($1, $2::text::json, 'sending', $3, $4, certeza.now())`,
        [subscription, JSON.stringify(event), runId, webhookId],
      )
      return { event, status: 'sending' as const, runId, webhookId, ...UNSENT }
    },
  }),
  route({
    id: 'resendDelivery',
    method: 'post',
    path: '/subscriptions/{id}/deliveries/{webhookId}/resend',
    summary: 'Send a failed delivery again, under the same webhook-id',
    roles: ADMINS,
    status: 202,
    response: Delivery,
    async handle({ database, tenant, params: { id, webhookId } }) {
      const values = [await uidOf(database, tenant, id), isId(webhookId) ? webhookId : null]
      const [again] = await database.rows<Pick<Delivery, 'event' | 'webhookId'>>(
        `UPDATE certeza.deliveries SET status = 'waiting', run_id = NULL, started_at = NULL, ended_at = NULL
         WHERE ${THAT_DELIVERY} AND status = 'failed' RETURNING event, webhook_id AS "webhookId"`,
        values,
      )
      if (again) return { ...again, status: 'waiting' as const, runId: null, ...UNSENT }
      const [other] = await database.rows<Pick<Delivery, 'status'>>(
        `SELECT status FROM certeza.deliveries WHERE ${THAT_DELIVERY}`,
        values,
      )
      throw other
        ? new Problem('conflict', `Only a failed delivery is sent again. This is ${other.status}.`)
        : new Problem('not_found', 'This subscription has no delivery with that webhook-id.')
    },
  }),
]

async function uidOf(database: Database, tenant: string, id: string): Promise<string> {
  const text = `SELECT uid FROM certeza.subscriptions WHERE ${THIS_ONE}`
  return found(await database.read<{ uid: string }>(text, [tenant, id])).uid
}
