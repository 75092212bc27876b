import { Group, Stack, Text } from '@mantine/core'
import type { ReactNode } from 'react'
import { Card, Loaded, Pager, TextLink, Time, usePaged } from '../../ui/index.ts'
import type { Document } from './data.ts'
import { t } from './texts/index.ts'

export function Versions({ document }: { document: Document }): ReactNode {
  const { id, newestVersion } = document
  const list = usePaged('/documents/{id}/versions', { path: { id } })
  const entry = ({ version, cause, by, at, note }: (typeof list.items)[number]): ReactNode => (
    <li key={version}>
      <Group justify="space-between" gap="xs" fz="sm" wrap="nowrap" align="baseline">
        <Text inherit fw={500}>
          {t(`cause.${cause}`)}
        </Text>
        {version === document.version || document.status === 'erased' ? (
          <Text inherit c="dimmed" flex="none">
            {t('version', { version })}
          </Text>
        ) : (
          <TextLink
            flex="none"
            to={['documents', id]}
            search={{ version: version === newestVersion ? undefined : String(version) }}
          >
            {t('version', { version })}
          </TextLink>
        )}
      </Group>
      <Text size="xs" c="dimmed">
        {by} · <Time at={at} />
      </Text>
      {note && (
        <Text size="sm" style={{ whiteSpace: 'pre-wrap' }}>
          {note}
        </Text>
      )}
    </li>
  )
  return (
    <Card flush title={t('versions')}>
      <Loaded query={list.query}>
        {({ items }) => (
          <Stack
            component="ul"
            aria-label={t('versions')}
            gap="sm"
            m={0}
            p="md"
            pt={0}
            style={{ listStyle: 'none' }}
          >
            {items.map(entry)}
          </Stack>
        )}
      </Loaded>
      <Pager list={list} />
    </Card>
  )
}
