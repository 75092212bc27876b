import { Button, Code, Group, Stack, Text } from '@mantine/core'
import { IconChevronLeft } from '@tabler/icons-react'
import { type ReactNode, useState } from 'react'
import {
  ActionDialog,
  Card,
  CopyButton,
  RelativeTime,
  TextLink,
  useFilters,
} from '../../ui/index.ts'
import type { Source } from './data.ts'
import { Deliveries } from './deliveries.tsx'
import { SourceForm } from './source-form.tsx'
import { t } from './texts/index.ts'

export const heard = ({ heardAt }: Source): ReactNode =>
  heardAt ? <RelativeTime at={heardAt} /> : t('never')

export function SourceDetails({ all, source }: { all: Source[]; source: Source }): ReactNode {
  const [, setFilters] = useFilters()
  const [open, setOpen] = useState<'edit' | 'rotate' | 'remove'>()
  const close = (): void => setOpen(undefined)
  const path = { id: source.id }
  const actions = (['edit', 'rotate', 'remove'] as const).map((what) => (
    <Button key={what} variant="default" size="xs" onClick={() => setOpen(what)}>
      {t(what === 'edit' ? what : `${what}.do`)}
    </Button>
  ))
  return (
    <Stack>
      <TextLink to="settings/sources" c="dimmed" fz="sm" mr="auto">
        <Group component="span" gap={2}>
          <IconChevronLeft size={14} aria-hidden />
          {t('all')}
        </Group>
      </TextLink>
      <Card
        title={source.name}
        description={
          <>
            {t('heard')}: {heard(source)}
          </>
        }
        actions={actions}
      >
        <Stack gap={6}>
          <Text size="sm" fw={500}>
            {t('url.label')}
          </Text>
          <Group gap="xs" wrap="nowrap">
            <Code p="xs" style={{ overflowWrap: 'anywhere', userSelect: 'all' }}>
              {source.url}
            </Code>
            <CopyButton value={source.url} label={t('url.copy')} />
          </Group>
          <Text size="sm" c="dimmed">
            {t(`url.${source.preset ?? 'other'}`)}
          </Text>
        </Stack>
      </Card>
      <Deliveries source={source} />
      {open === 'edit' && <SourceForm all={all} source={source} onClose={close} />}
      {open === 'rotate' && (
        <ActionDialog
          danger
          title={t('rotate.do')}
          submit={t('rotate.do')}
          act={(api) => api.post('/sources/{id}/rotate-url', { path })}
          done={t('rotate.done')}
          onClose={close}
        >
          <Text size="sm">{t('rotate.means')}</Text>
        </ActionDialog>
      )}
      {open === 'remove' && (
        <ActionDialog
          danger
          title={t('remove.title')}
          submit={t('remove.title')}
          act={(api) => api.delete('/sources/{id}', { path })}
          onDone={() => setFilters({ id: undefined })}
          onClose={close}
        >
          <Text size="sm">{t('remove.means')}</Text>
        </ActionDialog>
      )}
    </Stack>
  )
}
