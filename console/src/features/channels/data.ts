import type { UseQueryResult } from '@tanstack/react-query'
import { type Api, type Reply, type Schema, useGet, WHOLE } from '../../ui/index.ts'
import { freeId, idFrom } from '../properties/names.ts'

export type Channel = Schema<'Channel'>
export type Settings = Schema<'ChannelSettings'>

export const CHANNEL_TYPES = ['smtp', 'twilio', 'webhook'] as const

export const useChannels = (): UseQueryResult<Reply<'get', '/channels'>> =>
  useGet('/channels', { query: WHOLE })

export const channelName = ({ name, id }: Channel): string => name || id

export function settingsOf({ id, hasCredential, updatedAt, ...settings }: Channel): Settings {
  return settings
}

/** With no id, it makes a new channel. */
export async function saveChannel(api: Api, body: Settings, given?: string): Promise<Channel> {
  const id =
    given ??
    freeId(idFrom(body.name ?? '', body.type), (await api.get('/channels', { query: WHOLE })).items)
  return api.put('/channels/{id}', { path: { id }, body })
}
