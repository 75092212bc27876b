import { z } from 'zod'
import { newWebhookSecret } from '../../connectors/webhook.ts'
import { toError } from '../../core/errors.ts'
import { newId } from '../../core/ids.ts'
import { toUrl } from '../../engine/effects/fetch-message.ts'
import type { Database } from '../../store/database.ts'
import { ADMINS } from '../access/roles.ts'
import { Problem } from '../http/problem.ts'
import type { Host } from '../module.ts'
import { type Rich, type Route, route } from '../route.ts'
import { filledText, pageOf, Time } from '../schemas/common.ts'
import { checkTypes } from './event.ts'

const MOST_SUBSCRIPTIONS = 50

const Subscription = z
  .object({
    id: z.string(),
    url: z.string(),
    events: z.array(z.string()),
    by: z.string(),
    createdAt: Time,
    updatedAt: Time,
  })
  .meta({ id: 'Subscription' })

type Subscription = Rich<z.output<typeof Subscription>>

const COLUMNS = `id, url, to_json(events) AS events, author AS by, created_at AS "createdAt", updated_at AS "updatedAt"`
export const THIS_ONE = 'tenant = $1 AND id = $2'

export function found<Row>([row]: Row[]): Row {
  if (row) return row
  throw new Problem('not_found', 'This tenant has no subscription with that id.')
}

export const subscriptionRoutes: Route[] = [
  route({
    id: 'saveSubscription',
    method: 'put',
    path: '/subscriptions/{id}',
    summary: 'Subscribe a URL to events, or change a subscription',
    roles: ADMINS,
    body: z.strictObject({
      url: filledText(2000).trim(),
      events: z.array(z.string()).min(1).max(100),
    }),
    response: Subscription.extend({
      secret: z.string().optional().meta({ description: 'Shown only when it is created' }),
    }),
    async handle({ host, database, tenant, params: { id }, body, caller }) {
      const events = checkTypes('invalid', body.events, host.events)
      const [uid, secret] = [newId(), newWebhookSecret()]
      const { isNew, ...saved } = found(
        await database.rows<Subscription & { isNew: boolean }>(
          `INSERT INTO certeza.subscriptions VALUES ($1, $2, $3, $4, $5, $6, NULL, NULL, $7, certeza.now(), certeza.now())
           ON CONFLICT (tenant, id) DO UPDATE SET url = $4, events = $5, author = $7, updated_at = certeza.now()
           RETURNING ${COLUMNS}, uid = $3 AS "isNew"`,
          [
            tenant,
            id,
            uid,
            checkUrl(host, body.url),
            events,
            host.secrets.seal(secret),
            caller.name,
          ],
        ),
      )
      if (!isNew) return saved
      await checkCount(database, tenant)
      return { ...saved, secret }
    },
  }),
  route({
    id: 'listSubscriptions',
    method: 'get',
    path: '/subscriptions',
    summary: 'List the subscriptions, and the types of event that there are',
    roles: ADMINS,
    response: pageOf(Subscription).extend({ eventTypes: z.array(z.string()) }),
    async handle({ host, database, tenant }) {
      const items = await database.read<Subscription>(
        `SELECT ${COLUMNS} FROM certeza.subscriptions WHERE tenant = $1 ORDER BY id`,
        [tenant],
      )
      return { items, next: null, eventTypes: host.events }
    },
  }),
  route({
    id: 'getSubscription',
    method: 'get',
    path: '/subscriptions/{id}',
    summary: 'Read a subscription',
    roles: ADMINS,
    response: Subscription,
    async handle({ database, tenant, params: { id } }) {
      const text = `SELECT ${COLUMNS} FROM certeza.subscriptions WHERE ${THIS_ONE}`
      return found(await database.read<Subscription>(text, [tenant, id]))
    },
  }),
  route({
    id: 'deleteSubscription',
    method: 'delete',
    path: '/subscriptions/{id}',
    summary: 'Delete a subscription, and stop its deliveries',
    roles: ADMINS,
    async handle({ database, tenant, params: { id } }) {
      const text = `DELETE FROM certeza.subscriptions WHERE ${THIS_ONE} RETURNING uid`
      const { uid } = found(await database.rows<{ uid: string }>(text, [tenant, id]))
      // The others may be very many. Nothing reaches them now, and they go with age.
      await database.rows(
        `DELETE FROM certeza.deliveries WHERE subscription = $1 AND status = 'sending'`,
        [uid],
      )
    },
  }),
  route({
    id: 'rotateSubscriptionSecret',
    method: 'post',
    path: '/subscriptions/{id}/rotate-secret',
    summary: 'Make a new signing secret. The old one also signs for another 24 hours',
    roles: ADMINS,
    response: Subscription.extend({ secret: z.string() }),
    secret: true,
    async handle({ host, database, tenant, params: { id }, caller }) {
      const secret = newWebhookSecret()
      const rotated = await database.rows<Subscription>(
        `UPDATE certeza.subscriptions SET secret = $3, old_secret = secret, author = $4,
           old_secret_until = certeza.now() + interval '24 hours', updated_at = certeza.now()
         WHERE ${THIS_ONE} RETURNING ${COLUMNS}`,
        [tenant, id, host.secrets.seal(secret), caller.name],
      )
      return { ...found(rotated), secret }
    },
  }),
]

/** An early word for the person at the form. What guards a delivery is the check as it connects. */
function checkUrl({ guard }: Host, text: string): string {
  try {
    const { hostname, port, protocol } = toUrl(text)
    guard.checkLiteral(hostname, Number(port) || (protocol === 'https:' ? 443 : 80))
    return text
  } catch (error) {
    const message = `The subscription cannot be saved: ${toError(error).message}`
    throw new Problem('invalid', message, [{ field: 'url', message }])
  }
}

async function checkCount(database: Database, tenant: string): Promise<void> {
  const all = await database.rows('SELECT FROM certeza.subscriptions WHERE tenant = $1', [tenant])
  if (all.length <= MOST_SUBSCRIPTIONS) return
  throw new Problem(
    'conflict',
    `A tenant can have ${MOST_SUBSCRIPTIONS} subscriptions. Delete one, or add these events to one.`,
  )
}
