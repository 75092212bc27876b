import { Button, Group, Text, Title } from '@mantine/core'
import { IconHistory } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { EmptyState, Loaded, Pager, type Schema, Time, usePaged } from '../../../../ui/index.ts'
import { t as shared } from '../../texts/index.ts'
import classes from '../builder.module.css'
import { useBuilder } from '../context.ts'
import { t } from '../texts/index.ts'
import { ChangeList } from './change-list.tsx'

export type ViewVersion = (version: Schema<'JourneyVersion'>) => void

export function VersionsPanel({ onView }: { onView: ViewVersion }): ReactNode {
  const { id } = useBuilder()
  const paged = usePaged('/journeys/{id}/versions', { path: { id } })
  return (
    <Loaded query={paged.query}>
      {({ items }) => (
        <>
          {items.length === 0 && (
            <EmptyState icon={IconHistory} title={t('versions.none')}>
              {t('versions.noneNext')}
            </EmptyState>
          )}
          {items.map((item, index) => {
            const { version, by, createdAt, journey } = item
            const before = items[index + 1]?.journey
            return (
              <div key={version} className={classes.box}>
                <Group justify="space-between" align="flex-start" wrap="nowrap">
                  <div>
                    <Title order={3}>{shared('versionNumber', { version })}</Title>
                    <Text size="xs" c="dimmed">
                      <Time at={createdAt} />
                      {by && ` · ${by}`}
                    </Text>
                  </div>
                  <Button
                    size="xs"
                    variant="default"
                    aria-label={t('versions.viewNumber', { version })}
                    onClick={() => onView(item)}
                  >
                    {t('versions.view')}
                  </Button>
                </Group>
                {before && <ChangeList before={before} after={journey} />}
              </div>
            )
          })}
          <Pager list={paged} />
        </>
      )}
    </Loaded>
  )
}
