import { Button, Group, Stack, Text } from '@mantine/core'
import { IconBan, IconCheck } from '@tabler/icons-react'
import { type ReactNode, useState } from 'react'
import { ActionDialog, Allowed, Badge, Card, formatDate, Notice } from '../../ui/index.ts'
import { accepts, type Guest, nameOf } from './data.ts'
import { t } from './texts/index.ts'

const KINDS = ['transactional', 'marketing'] as const

export function Consent({ guest }: { guest: Guest }): ReactNode {
  const [change, setChange] = useState<{ kind: (typeof KINDS)[number]; to: boolean }>()
  const left = guest.unsubscribedAt && t('consent.left', { date: formatDate(guest.unsubscribedAt) })
  return (
    <Card title={t('consent.title')}>
      <Stack gap="md">
        {KINDS.map((kind) => {
          const yes = accepts(guest, kind)
          return (
            <Stack key={kind} role="group" aria-label={t(`consent.${kind}`)} gap={4}>
              <Text size="sm" fw={500}>
                {t(`consent.${kind}`)}
              </Text>
              <Group justify="space-between" gap="xs">
                <Badge tone={yes ? 'good' : 'neutral'} icon={yes ? IconCheck : IconBan}>
                  {t(`accepts.${yes}`)}
                </Badge>
                <Allowed needs="operator">
                  <Button size="xs" variant="default" onClick={() => setChange({ kind, to: !yes })}>
                    {t(`consent.record.${!yes}`)}
                  </Button>
                </Allowed>
              </Group>
              {kind === 'marketing' && left && (
                <Text size="xs" c="dimmed">
                  {left}
                </Text>
              )}
            </Stack>
          )
        })}
      </Stack>
      {change && (
        <ActionDialog
          title={t(`consent.${change.kind}`)}
          submit={t(`consent.record.${change.to}`)}
          act={(api) =>
            api.put('/guests/{id}/consent', {
              path: { id: guest.id },
              body: { [change.kind]: change.to },
            })
          }
          done={t('consent.saved')}
          onClose={() => setChange(undefined)}
        >
          <Text size="sm">{t(`consent.means.${change.to}`, { name: nameOf(guest) })}</Text>
          {change.kind === 'marketing' && left && <Notice tone="warn">{left}</Notice>}
        </ActionDialog>
      )}
    </Card>
  )
}
