import { Box, Button, Group } from '@mantine/core'
import { IconArrowRight } from '@tabler/icons-react'
import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { createApi } from '../../api/client.ts'
import { Allowed, type Destination, Notice, PlainLink, useGet, useTenant } from '../../ui/index.ts'
import { useChannels } from '../channels/data.ts'
import { useProperties } from '../properties/data.ts'
import { useJourneys } from './data.ts'
import type { Definition } from './model/types.ts'
import { t } from './texts/index.ts'

type Stage = 'hotel' | 'mail' | 'journey' | 'publish' | 'reservations'

/** The installation may have a mail server of its own, which only a journey's check tells of. */
function useLacksMail(property: string | undefined): boolean | undefined {
  const tenant = useTenant()
  const { data } = useQuery({
    queryKey: ['has-mail', tenant, property],
    enabled: property !== undefined,
    gcTime: 0,
    queryFn() {
      const journey: Definition = {
        name: 'Mail',
        property: property ?? '',
        trigger: { event: 'guest.checked_in' },
        steps: [{ id: 'mail', type: 'email', subject: '', body: '' }],
      }
      return createApi(tenant).post('/journeys/{id}/check', {
        path: { id: 'mail' },
        body: { journey },
      })
    },
  })
  return property !== undefined && data?.warnings.some(({ code }) => code === 'no_mail_server')
}

/** The first thing that is missing between an empty account and guests getting messages. */
function useNextStep(): (Destination & { stage: Stage }) | undefined {
  const hotels = useProperties().data?.items
  const channels = useChannels().data?.items
  const journeys = useJourneys().data?.items
  const guests = useGet('/guests', { query: { limit: 1 } }).data?.items
  const hasDefault = channels?.some((channel) => channel.type === 'smtp' && channel.default) ?? true
  const lacksMail = useLacksMail(
    hasDefault ? undefined : hotels?.find(({ channel }) => !channel)?.id,
  )
  if (!hotels || !channels || !journeys || !guests || lacksMail === undefined) return undefined
  if (hotels.length === 0) return { stage: 'hotel', to: 'properties', search: { new: '1' } }
  if (lacksMail) return { stage: 'mail', to: 'settings/channels', search: { new: 'smtp' } }
  if (!journeys[0]) return { stage: 'journey', to: 'journeys', search: { new: '1' } }
  if (journeys.every(({ state }) => state === 'draft')) {
    return { stage: 'publish', to: ['journeys', journeys[0].id, 'group'] }
  }
  return guests.length === 0 ? { stage: 'reservations', to: 'imports' } : undefined
}

/** `except` names the stages that the page itself already asks for. */
export function NextStep({ except = [] }: { except?: Stage[] }): ReactNode {
  const next = useNextStep()
  if (!next || except.includes(next.stage)) return null
  const { stage, ...destination } = next
  return (
    <Allowed needs="admin">
      <Box mb="md">
        <Notice tone="accent" icon={IconArrowRight}>
          <Group justify="space-between" gap="xs">
            <Box flex="1 1 16rem">
              <Box fw={600}>{t(`next.${stage}.title`)}</Box>
              {t(`next.${stage}.why`)}
            </Box>
            <Button component={PlainLink} size="xs" {...destination}>
              {t(`next.${stage}.go`)}
            </Button>
          </Group>
        </Notice>
      </Box>
    </Allowed>
  )
}
