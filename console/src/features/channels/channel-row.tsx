import { Box, Button, Group, Stack, Text } from '@mantine/core'
import { IconStar } from '@tabler/icons-react'
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react'
import { ActionDialog, Badge, Notice, type Reply, toastProblem, useAction } from '../../ui/index.ts'
import { worded } from '../journeys/words.ts'
import { type Channel, channelName } from './data.ts'
import { t } from './texts/index.ts'

function addressOf(channel: Channel): string {
  if (channel.type === 'webhook') return t('webhook.stored')
  if (channel.type === 'twilio') return `${channel.from} · ${channel.accountSid}`
  const server = [channel.host, channel.port].filter(Boolean).join(':')
  return [server, channel.user].filter(Boolean).join(' · ')
}

export function ChannelRow({
  channel,
  isJustSaved,
  onEdit,
}: {
  channel: Channel
  isJustSaved: boolean
  onEdit: () => void
}): ReactNode {
  const [tested, setTested] = useState<Reply<'post', '/channels/{id}/test'>>()
  const [removing, setRemoving] = useState(false)
  const { id, type } = channel
  const name = channelName(channel)
  const test = useAction(
    (api) => {
      setTested(undefined)
      return api.post('/channels/{id}/test', { path: { id } })
    },
    { onDone: setTested, onError: toastProblem },
  )
  // Or a wrong password would first show as a guest's mail that does not leave.
  const testMail = useEffectEvent(() => type === 'smtp' && test.run())
  useEffect(() => void (isJustSaved && testMail()), [isJustSaved])
  return (
    <Stack
      role="group"
      aria-label={name}
      gap="xs"
      px="md"
      py="sm"
      style={{ borderTop: '1px solid var(--line)' }}
    >
      <Group justify="space-between" gap="xs">
        <Box flex="1 1 14rem" miw={0}>
          <Group gap="xs">
            <Text fw={500} miw={0}>
              {name}
            </Text>
            {channel.default && (
              <Badge tone="accent" icon={IconStar}>
                {t('default')}
              </Badge>
            )}
          </Group>
          <Text size="sm" c="dimmed">
            {addressOf(channel)}
          </Text>
        </Box>
        <Group gap="xs">
          {type !== 'webhook' && (
            <Button variant="default" size="xs" loading={test.running} onClick={() => test.run()}>
              {t('test.run')}
            </Button>
          )}
          <Button variant="default" size="xs" onClick={onEdit}>
            {t('edit')}
          </Button>
          <Button variant="default" size="xs" onClick={() => setRemoving(true)}>
            {t('remove.open')}
          </Button>
        </Group>
      </Group>
      {tested?.ok && (
        <Notice tone="good" role="status">
          {t('test.ok')}
        </Notice>
      )}
      {tested?.ok === false && (
        <Notice tone="bad" role="alert" title={t('test.failed')} detail={tested.error}>
          {tested.reason
            ? worded('reason', tested.reason)
            : t(`test.${type === 'smtp' ? 'smtp' : 'twilio'}`)}
        </Notice>
      )}
      {removing && (
        <ActionDialog
          danger
          title={t('remove.title', { name })}
          submit={t('remove.submit')}
          act={(api) => api.delete('/channels/{id}', { path: { id } })}
          explain={({ code, message }) =>
            code === 'conflict' && (
              <Notice tone="warn" role="alert" detail={message}>
                {t('remove.inUse')}
              </Notice>
            )
          }
          onClose={() => setRemoving(false)}
        >
          <Text size="sm">{t(channel.default ? 'remove.isDefault' : 'remove.means')}</Text>
        </ActionDialog>
      )}
    </Stack>
  )
}
