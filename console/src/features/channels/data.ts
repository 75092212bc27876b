import type { UseQueryResult } from '@tanstack/react-query'
import { type Reply, type Schema, useGet, WHOLE } from '../../ui/index.ts'

export type Channel = Schema<'Channel'>
export type Settings = Schema<'ChannelSettings'>

export const CHANNEL_TYPES = ['smtp', 'twilio', 'webhook'] as const

export const useChannels = (): UseQueryResult<Reply<'get', '/channels'>> =>
  useGet('/channels', { query: WHOLE })

export const channelName = ({ name, id }: Channel): string => name || id

export function settingsOf({ id, hasCredential, updatedAt, ...settings }: Channel): Settings {
  return settings
}
