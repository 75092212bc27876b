import { Grid, Group, Text } from '@mantine/core'
import type { ReactNode } from 'react'
import { type Series, TimeChart } from '../../ui/chart.tsx'
import { Card, formatDuration, formatNumber, PlainLink, TextLink } from '../../ui/index.ts'
import type { Overview } from './data.ts'
import classes from './overview.module.css'
import { t } from './texts/index.ts'

type Field = Exclude<keyof Overview['series'][number], 'at'>

const FIGURES = [
  ['running', 'running'],
  ['waiting', 'waiting'],
  ['backlog', 'queued'],
  ['scheduled', 'queued'],
] as const

/** Where the runs that have not ended stand now. */
export function Standing({ runs }: { runs: Overview['runs'] }): ReactNode {
  return (
    <Card flush>
      <div className={classes.figures}>
        {FIGURES.map(([figure, status]) => (
          <PlainLink key={figure} to="runs" search={{ status }} className={classes.figure}>
            <Text size="sm" c="dimmed">
              {t(`now.${figure}`)}
            </Text>
            <div className={classes.number}>{formatNumber(runs[figure])}</div>
          </PlainLink>
        ))}
      </div>
    </Card>
  )
}

export function Charts({ overview }: { overview: Overview }): ReactNode {
  const { totals, runs, series: points } = overview
  const ended = totals.completed + totals.failed + totals.cancelled
  const share = formatNumber(totals.failed / ended, {
    style: 'percent',
    maximumSignificantDigits: 2,
  })
  const chart = (
    title: string,
    about: ReactNode,
    parts: Omit<Series<Field>, 'label'>[],
  ): ReactNode => {
    const series = parts.map((part) => ({ ...part, label: t(`series.${part.field}`) }))
    const figure = (field: Field): number => (field === 'backlog' ? runs.backlog : totals[field])
    return (
      <Card title={title} description={about}>
        <Group gap="md" mb="sm" mt={-6}>
          {series.map(({ field, label, tone }) => (
            <Group key={field} gap={6} fz="sm">
              <span className={classes.swatch} data-tone={tone} />
              {field === 'backlog' ? t('series.now') : label} <b>{formatNumber(figure(field))}</b>
            </Group>
          ))}
        </Group>
        <TimeChart label={t('chartOf', { title })} points={points} series={series} height={140} />
      </Card>
    )
  }
  const failures = (
    <TextLink to="runs" search={{ status: 'failed' }}>
      {t('failures.share', { share })}
    </TextLink>
  )
  const backlog =
    runs.backlogAgeMs === null
      ? t('backlog.none')
      : t('backlog.oldest', { age: formatDuration(runs.backlogAgeMs) })
  return (
    <Grid>
      <Grid.Col span={12}>
        {chart(
          t('throughput.title'),
          t('throughput.about', { span: formatDuration(overview.bucketMs) }),
          [
            { field: 'completed', tone: 'good', type: 'bar' },
            { field: 'started', tone: 'accent', type: 'line' },
          ],
        )}
      </Grid.Col>
      <Grid.Col span={{ base: 12, sm: 6 }}>
        {chart(t('failures.title'), totals.failed > 0 ? failures : t('failures.none'), [
          { field: 'failed', tone: 'bad', type: 'bar' },
        ])}
      </Grid.Col>
      <Grid.Col span={{ base: 12, sm: 6 }}>
        {chart(t('backlog.title'), backlog, [{ field: 'backlog', tone: 'info', type: 'area' }])}
      </Grid.Col>
    </Grid>
  )
}
