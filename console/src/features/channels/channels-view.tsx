import { Button, Stack, Text } from '@mantine/core'
import { IconPlus } from '@tabler/icons-react'
import { type ReactNode, useState } from 'react'
import { Card, Loaded, oneOf, SecretDialog, useFilters } from '../../ui/index.ts'
import { NextStep } from '../journeys/next-step.tsx'
import { ChannelForm } from './channel-form.tsx'
import { ChannelRow } from './channel-row.tsx'
import { CHANNEL_TYPES, type Channel, useChannels } from './data.ts'
import { t } from './texts/index.ts'

export default function ChannelsView(): ReactNode {
  return <Loaded query={useChannels()}>{({ items }) => <Channels all={items} />}</Loaded>
}

function Channels({ all }: { all: Channel[] }): ReactNode {
  const [filters, setFilters] = useFilters()
  const [editing, setEditing] = useState<Channel>()
  const [secret, setSecret] = useState<string>()
  const [saved, setSaved] = useState<Channel>()
  const formType = editing?.type ?? oneOf(CHANNEL_TYPES, filters.new)
  return (
    <>
      <NextStep except={['mail']} />
      <Stack>
        {CHANNEL_TYPES.map((type) => {
          const own = all.filter((channel) => channel.type === type)
          return (
            <Card
              key={type}
              flush
              title={t(`${type}.title`)}
              description={t(`${type}.about`)}
              actions={
                <Button
                  size="xs"
                  variant={type === 'smtp' && own.length === 0 ? 'filled' : 'default'}
                  leftSection={<IconPlus size={14} aria-hidden />}
                  onClick={() => setFilters({ new: type }, { replace: true })}
                >
                  {t(`${type}.new`)}
                </Button>
              }
            >
              {own.map((channel) => (
                <ChannelRow
                  // A test's result is not about settings that have changed since.
                  key={`${channel.id} ${channel.updatedAt}`}
                  channel={channel}
                  isJustSaved={saved?.id === channel.id && saved.updatedAt === channel.updatedAt}
                  onEdit={() => setEditing(channel)}
                />
              ))}
              {own.length === 0 && (
                <Text
                  size="sm"
                  c="dimmed"
                  px="md"
                  py="sm"
                  style={{ borderTop: '1px solid var(--line)' }}
                >
                  {t(`${type}.none`)}
                </Text>
              )}
            </Card>
          )
        })}
      </Stack>
      {formType && (
        <ChannelForm
          type={formType}
          all={all}
          channel={editing}
          onDone={(channel) => {
            setSaved(channel)
            setSecret(channel.type === 'webhook' ? channel.secret : undefined)
          }}
          onClose={() => {
            setEditing(undefined)
            setFilters({ new: undefined }, { replace: true })
          }}
        />
      )}
      {secret && (
        <SecretDialog
          title={t('webhook.secret')}
          secret={secret}
          onClose={() => setSecret(undefined)}
        >
          {t('webhook.secretUse')}
        </SecretDialog>
      )}
    </>
  )
}
