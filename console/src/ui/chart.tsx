import '@mantine/charts/styles.css'
import { CompositeChart } from '@mantine/charts'
import type { ReactNode } from 'react'
import { formatDate, formatNumber } from '../i18n/format.ts'
import type { Tone } from './badge.tsx'

const DAY_MS = 86_400_000

export interface Series<Field> {
  field: Field
  label: string
  tone: Tone
  type: 'bar' | 'line' | 'area'
}

interface TimeChartProps<Field extends string> {
  /** What the chart shows, for those who cannot see it. */
  label: string
  /** Evenly spaced, oldest first. */
  points: ({ at: string } & Record<Field, number>)[]
  series: Series<Field>[]
  height?: number
}

/** Counts over time. Not in `index.ts`, so that only the views with a chart load its library. */
export function TimeChart<Field extends string>(props: TimeChartProps<Field>): ReactNode {
  const { label, points, series, height = 160 } = props
  const times = points.map(({ at }) => at)
  const byDay = Date.parse(times.at(-1) ?? '') - Date.parse(times[0] ?? '') > 2 * DAY_MS
  const tick = (at: string): string =>
    formatDate(at, byDay ? { month: 'short', day: 'numeric' } : { timeStyle: 'short' })
  // The first point of each day or, within a day, every sixth of the way.
  const ticks = times.filter((at, place) =>
    byDay
      ? place > 0 && tick(at) !== tick(times[place - 1] ?? at)
      : (times.length - 1 - place) % Math.ceil(times.length / 6) === 0,
  )
  return (
    <CompositeChart
      role="img"
      aria-label={label}
      h={height}
      data={points}
      dataKey="at"
      series={series.map(({ field, tone, ...rest }) => ({
        ...rest,
        name: field,
        color: `var(--${tone}-fill)`,
      }))}
      curveType="linear"
      withDots={false}
      strokeWidth={1.5}
      maxBarWidth={18}
      tickLine="none"
      gridColor="var(--line)"
      strokeDasharray="0"
      textColor="var(--muted)"
      valueFormatter={(value) => formatNumber(value)}
      accessibilityLayer={false}
      composedChartProps={{ barCategoryGap: '15%', barGap: 0, margin: { top: 8, right: 12 } }}
      xAxisProps={{
        ticks,
        tickFormatter: tick,
        interval: 'equidistantPreserveStart',
        minTickGap: 24,
      }}
      yAxisProps={{
        width: 40,
        interval: 0,
        allowDecimals: false,
        tickCount: 3,
        domain: [0, (most: number) => Math.max(2, Math.ceil(most / 2) * 2)],
        tickFormatter: (value) => formatNumber(value, { notation: 'compact' }),
      }}
      tooltipProps={{ labelFormatter: (at) => formatDate(String(at)) }}
    />
  )
}
