import { Code, SegmentedControl, Stack } from '@mantine/core'
import { IconBuilding, IconRocket } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import {
  apiUrl,
  Card,
  EmptyState,
  Loaded,
  Notice,
  oneOf,
  PageHeader,
  TextLink,
  useFilters,
  useSession,
  useTenant,
} from '../../ui/index.ts'
import { Attention } from './attention.tsx'
import { Charts, Standing } from './charts.tsx'
import { type Overview, PERIODS, useNeverRan, useOverview } from './data.ts'
import { EffectTotals } from './effect-totals.tsx'
import { t } from './texts/index.ts'

export default function OverviewView(): ReactNode {
  const [filters, setFilters] = useFilters()
  const period = oneOf(PERIODS, filters.period) ?? '24h'
  return (
    <>
      <PageHeader
        title={t('title')}
        actions={
          <SegmentedControl
            size="xs"
            aria-label={t('period.label')}
            data={PERIODS.map((value) => ({ value, label: t(`period.${value}`) }))}
            value={period}
            onChange={(value) => setFilters({ period: value })}
          />
        }
      />
      <Loaded query={useOverview(period)}>{(overview) => <Panels overview={overview} />}</Loaded>
    </>
  )
}

function Panels({ overview }: { overview: Overview }): ReactNode {
  const { runs, totals, attention } = overview
  const quiet = [runs, totals, attention].flatMap(Object.values).every((count) => !count)
  if (useNeverRan(quiet)) return <FirstRun />
  return (
    <Stack>
      <Attention overview={overview} />
      <Standing runs={runs} />
      <Charts overview={overview} />
      <EffectTotals effects={overview.effects} />
    </Stack>
  )
}

function FirstRun(): ReactNode {
  const hasJourneys = useSession().data?.modules.includes('journeys')
  const command = [
    `curl '${apiUrl(useTenant(), '/runs').replaceAll("'", '%27')}'`,
    '-H "Authorization: Bearer $KEY"',
    `--json '{"workflow": "NAME", "input": {}}'`,
  ]
  return (
    <Stack>
      {hasJourneys && (
        <Notice tone="accent" icon={IconBuilding}>
          {t('first.hotels')}{' '}
          <TextLink to="properties" underline="always">
            {t('first.toHotels')}
          </TextLink>
        </Notice>
      )}
      <Card>
        <EmptyState icon={IconRocket} tone="accent" title={t('first.title')}>
          {t('first.next')}
        </EmptyState>
        <Code block maw={640} mx="auto" mt={-16} mb="lg" tabIndex={0}>
          {command.join(' \\\n  ')}
        </Code>
      </Card>
    </Stack>
  )
}
