import { z } from 'zod'
import { newWebhookSecret } from '../../connectors/webhook.ts'
import { ADMINS, READERS } from '../../server/access/roles.ts'
import { Problem } from '../../server/http/problem.ts'
import { type Rich, type Route, route } from '../../server/route.ts'
import { PageQuery, pageOf } from '../../server/schemas/common.ts'
import type { Sql } from '../../store/database.ts'
import { pageLimit, toPage } from '../../store/page.ts'
import { Channel, ChannelSettings } from '../schemas/channels.ts'
import { testChannel } from '../send/accounts.ts'
import { Fault, faultOf } from '../send/fault.ts'
import { readChannels, type StoredChannel } from '../store/channels.ts'
import { lockTenant } from '../store/lock.ts'
import { checkNewId, noSuch } from '../store/problems.ts'

type Shown = Rich<z.output<typeof Channel>> & { id: string }
type Credentials = Partial<Record<'password' | 'authToken' | 'secret', string>>
type Row = { settings: object; id: string }

const COLUMNS = `id, settings, is_default AS "default", sealed IS NOT NULL AS "hasCredential", updated_at AS "updatedAt"`
const shown = ({ settings, ...row }: Row): Shown => ({ ...settings, ...row }) as Shown

/** Where a credential goes. Keeping it for another address would hand it to whoever owns that. */
function destinationOf(channel: ChannelSettings): string {
  if (channel.type === 'smtp') return `smtp ${channel.host} ${channel.user}`
  return channel.type === 'twilio' ? `twilio ${channel.baseUrl} ${channel.accountSid}` : 'webhook'
}

function missingCredential(field: string): Problem {
  const message = 'Give it: a stored one is kept only while the server and the user stay the same'
  return new Problem('invalid', `${field}: ${message}.`, [{ field, message, code: 'required' }])
}

async function usersOf(sql: Sql, tenant: string, id: string): Promise<string[]> {
  const rows = await sql.rows<{ name: string }>(
    `SELECT 'property ' || id AS name FROM certeza.properties WHERE tenant = $1 AND settings->>'channel' = $2
     UNION ALL SELECT 'journey ' || id FROM certeza.journeys WHERE tenant = $1 AND NOT archived
       AND jsonb_path_exists(published, 'strict $.steps.** ? (@.channel == $id)', jsonb_build_object('id', $2::text), true)
     LIMIT 10`,
    [tenant, id],
  )
  return rows.map(({ name }) => name)
}

const find = async (sql: Sql, tenant: string, id: string): Promise<StoredChannel | undefined> =>
  (await readChannels(sql, tenant)).find((channel) => channel.id === id)

export const channelRoutes: Route[] = [
  route({
    id: 'listChannels',
    method: 'get',
    path: '/channels',
    summary: 'List the accounts that send messages, without their credentials',
    roles: READERS,
    query: PageQuery,
    response: pageOf(Channel),
    async handle({ database, tenant, query }) {
      const limit = pageLimit(query)
      const rows = await database.read<Row>(
        `SELECT ${COLUMNS} FROM certeza.channels WHERE tenant = $1 AND id > $2 ORDER BY id LIMIT $3`,
        [tenant, query.cursor ?? '', limit + 1],
      )
      return toPage(rows.map(shown), limit, ({ id }) => id)
    },
  }),
  route({
    id: 'saveChannel',
    method: 'put',
    path: '/channels/{id}',
    summary: 'Create or replace a mail server, a Twilio account or a webhook signing secret',
    roles: ADMINS,
    body: ChannelSettings,
    response: Channel,
    async handle({ host, database, tenant, params, body }) {
      const id = checkNewId(params.id)
      await lockTenant(database, tenant)
      const old = await find(database, tenant, id)
      if (old && old.type !== body.type) {
        throw new Problem('conflict', `Channel "${id}" is of type ${old.type}. Use another id.`)
      }
      const { password, authToken, secret, ...rest } = body as ChannelSettings & Credentials
      const { default: isDefault = old?.default ?? false, ...settings } = rest
      const kept = old && destinationOf(old) === destinationOf(body) ? old.sealed : null
      const made = body.type === 'webhook' && !secret && !kept ? newWebhookSecret() : undefined
      const credential = password || authToken || secret || made
      const sealed = credential ? host.secrets.seal(credential) : kept
      if (!sealed && body.type === 'twilio') throw missingCredential('authToken')
      if (!sealed && body.type === 'smtp' && body.user) throw missingCredential('password')
      if (isDefault) {
        await database.rows(
          'UPDATE certeza.channels SET is_default = false WHERE tenant = $1 AND type = $2',
          [tenant, body.type],
        )
      }
      const [row] = await database.rows<Row>(
        `INSERT INTO certeza.channels VALUES ($1, $2, $3, $4::jsonb, $5, $6, certeza.now())
         ON CONFLICT (tenant, id) DO UPDATE SET settings = excluded.settings, sealed = $5, is_default = $6, updated_at = certeza.now()
         RETURNING ${COLUMNS}`,
        [tenant, id, body.type, JSON.stringify(settings), sealed, isDefault],
      )
      return { ...shown(row as Row), ...(made && { secret: made }) }
    },
  }),
  route({
    id: 'deleteChannel',
    method: 'delete',
    path: '/channels/{id}',
    summary: 'Delete a channel that no property or published journey names',
    roles: ADMINS,
    async handle({ database, tenant, params: { id } }) {
      await lockTenant(database, tenant)
      if (!(await find(database, tenant, id))) throw noSuch('channel', id)
      const users = await usersOf(database, tenant, id)
      if (users.length > 0) {
        throw new Problem(
          'conflict',
          `Channel "${id}" is used by ${users.join(', ')}. Change those first.`,
        )
      }
      await database.rows('DELETE FROM certeza.channels WHERE tenant = $1 AND id = $2', [
        tenant,
        id,
      ])
    },
  }),
  route({
    id: 'testChannel',
    method: 'post',
    path: '/channels/{id}/test',
    summary: "Log in to a channel's provider, and send nothing",
    roles: ADMINS,
    response: z.object({ ok: z.boolean(), error: z.string().nullable(), reason: Fault }),
    transaction: 'manual',
    async handle({ host, database, tenant, params: { id } }) {
      const channel = await find(database, tenant, id)
      if (!channel) throw noSuch('channel', id)
      const error = await testChannel(host, channel)
      return { ok: error === null, error: error?.message ?? null, reason: faultOf(error) }
    },
  }),
]
