import { Text } from '@mantine/core'
import { IconBolt } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import {
  Card,
  type Column,
  DataTable,
  EmptyState,
  formatDuration,
  formatNumber,
  TextLink,
} from '../../ui/index.ts'
import type { Overview } from './data.ts'
import classes from './overview.module.css'
import { t } from './texts/index.ts'

type Totals = Overview['effects'][number]

/** A closed run is not a confirmed effect. Side by side, a gap between them shows. */
export function EffectTotals({ effects }: { effects: Totals[] }): ReactNode {
  const columns: Column<Totals>[] = [
    { header: t('effects.name'), cell: ({ name }) => name },
    { header: t('effects.pair'), cell: (totals) => <Pair {...totals} /> },
    {
      header: t('effects.unresolved'),
      align: 'end',
      cell: ({ name, unresolved, oldestUnresolvedMs }) => (
        <Figure
          below={
            oldestUnresolvedMs !== null &&
            t('effects.oldest', { age: formatDuration(oldestUnresolvedMs) })
          }
        >
          {unresolved > 0 ? (
            <TextLink to="effects" search={{ name }} fw={600}>
              {formatNumber(unresolved)}
            </TextLink>
          ) : (
            formatNumber(0)
          )}
        </Figure>
      ),
    },
    {
      header: t('effects.duplicates'),
      align: 'end',
      cell: ({ duplicates, possibleDuplicates: count }) => (
        <Figure below={count > 0 && t('effects.possible', { count })}>
          {formatNumber(duplicates)}
        </Figure>
      ),
    },
    {
      header: t('effects.timeToResolve'),
      align: 'end',
      cell: ({ timeToResolveMs: time }) =>
        time && (
          <Figure below={t('effects.p95', { time: formatDuration(time.p95) })}>
            {t('effects.median', { time: formatDuration(time.median) })}
          </Figure>
        ),
    },
  ]
  return (
    <Card flush title={t('effects.title')} description={t('effects.about')}>
      {effects.length > 0 ? (
        <DataTable
          label={t('effects.title')}
          columns={columns}
          rows={effects}
          rowKey={({ name }) => name}
        />
      ) : (
        <EmptyState icon={IconBolt} title={t('effects.empty.title')}>
          {t('effects.empty.next')}
        </EmptyState>
      )}
    </Card>
  )
}

function Pair({ runsClosed, confirmed }: Totals): ReactNode {
  const width = (count: number): string => `${(100 * count) / Math.max(runsClosed, confirmed, 1)}%`
  return (
    <div className={classes.pair}>
      <span data-tone="neutral" style={{ width: width(runsClosed) }} />
      <span>{t('effects.closed', { count: runsClosed })}</span>
      <span data-tone="good" style={{ width: width(confirmed) }} />
      <span>{t('effects.confirmed', { count: confirmed })}</span>
    </div>
  )
}

function Figure({ children, below }: { children: ReactNode; below: string | false }): ReactNode {
  return (
    <>
      {children}
      {below && (
        <Text size="xs" c="dimmed">
          {below}
        </Text>
      )}
    </>
  )
}
