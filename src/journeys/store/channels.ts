import type { Sql } from '../../store/database.ts'
import type { MessageStep, Property } from '../model/index.ts'
import type { ChannelSettings } from '../schemas/channels.ts'

export type ChannelType = ChannelSettings['type']

/** Its settings hold no credential: that is `sealed`. */
export type StoredChannel<Type extends ChannelType = ChannelType> = ChannelSettings & {
  type: Type
  id: string
  default: boolean
  sealed: string | null
}

/** A tenant's channels, as a JSON array. */
export const channelsOf = (tenant: string): string =>
  `(SELECT coalesce(jsonb_agg(settings || jsonb_build_object('id', id, 'default', is_default, 'sealed', sealed)), '[]')
    FROM certeza.channels WHERE tenant = ${tenant})`

export async function readChannels(sql: Sql, tenant: string): Promise<StoredChannel[]> {
  const [row] = await sql.rows<{ channels: StoredChannel[] }>(
    `SELECT ${channelsOf('$1')} AS channels`,
    [tenant],
  )
  return row?.channels ?? []
}

export const CHANNEL_TYPES = {
  email: 'smtp',
  sms: 'twilio',
  whatsapp: 'twilio',
  webhook: 'webhook',
} as const

/** The id of the channel that was chosen for a step, if one was. */
export function namedChannel(step: MessageStep, property: Property): string | undefined {
  return step.channel ?? (step.type === 'email' ? property.channel : undefined)
}

/** One that is named and missing has no substitute: it would send under another hotel's account. */
export function chooseChannel(
  channels: StoredChannel[],
  step: MessageStep,
  property: Property,
): StoredChannel | undefined {
  const fitting = channels.filter(({ type }) => type === CHANNEL_TYPES[step.type])
  const named = namedChannel(step, property)
  if (named !== undefined) return fitting.find(({ id }) => id === named)
  // Mail has the installation's server behind it, so one hotel's own must not take over the rest.
  const only = step.type !== 'email' && fitting.length === 1 ? fitting[0] : undefined
  return fitting.find((channel) => channel.default) ?? only
}
