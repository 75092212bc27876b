import { Button, Checkbox, Group, Select, Text } from '@mantine/core'
import { type ReactNode, useState } from 'react'
import {
  Allowed,
  Card,
  type Column,
  oneOf,
  PagedTable,
  Time,
  useCan,
  useFilters,
  usePaged,
} from '../../../ui/index.ts'
import { ENROLLMENT_STATUSES, EnrollmentBadge, VISIT_STATUSES } from '../badges.tsx'
import { CountFilter } from '../count-filter.tsx'
import { type Enrollment, useStats, useVersions } from '../data.ts'
import { JourneyFrame } from '../frame.tsx'
import classes from '../journeys.module.css'
import { allSteps } from '../model/tree.ts'
import type { Journey } from '../model/types.ts'
import { t } from '../texts/index.ts'
import { stepLabel } from '../words.ts'
import { isMovable, MoveDialog, RerunDialog } from './actions.tsx'
import { Nobody } from './nobody.tsx'
import { guestOf, Tally } from './visit.tsx'

export default function EnrollmentsView(): ReactNode {
  return (
    <JourneyFrame tab="enrollments">{(journey) => <Enrollments journey={journey} />}</JourneyFrame>
  )
}

function Enrollments({ journey }: { journey: Journey }): ReactNode {
  const [filters] = useFilters()
  const query = {
    status: oneOf(ENROLLMENT_STATUSES, filters.status),
    version: Number(filters.version) || undefined,
    step: filters.step,
    stepStatus: oneOf(VISIT_STATUSES, filters.stepStatus),
  }
  const list = usePaged('/journeys/{id}/enrollments', { path: { id: journey.id }, query })
  const stats = useStats(journey.id)
  const [ticked, setTicked] = useState<string[]>([])
  const [dialog, setDialog] = useState<'rerun' | 'move'>()
  const open = list.items.filter(isMovable).map(({ id }) => id)
  // Nothing is done to a row that is out of sight.
  const chosen = open.filter((id) => ticked.includes(id))
  const hasFailures = Boolean(
    stats?.enrollments.failed || stats?.steps.some(({ failed }) => failed),
  )
  const hasVersions = (journey.version ?? 0) > 1
  const choice: Column<Enrollment> = {
    header: t('enrollments.choose'),
    control: true,
    headerCell: (
      <Checkbox
        size="xs"
        aria-label={t('enrollments.choosePage')}
        checked={chosen.length === open.length}
        indeterminate={chosen.length > 0 && chosen.length < open.length}
        onChange={() => setTicked(chosen.length > 0 ? [] : open)}
      />
    ),
    cell: (row) =>
      isMovable(row) && (
        <Checkbox
          size="xs"
          aria-label={t('enrollments.chooseOne', { name: guestOf(row) })}
          checked={chosen.includes(row.id)}
          onChange={({ target }) =>
            setTicked(target.checked ? [...chosen, row.id] : chosen.filter((id) => id !== row.id))
          }
        />
      ),
  }
  const choosing = useCan('operator') && open.length > 0 && (hasFailures || hasVersions)
  const columns: Column<Enrollment>[] = [
    ...(choosing ? [choice] : []),
    { header: t('guest'), cell: guestOf },
    { header: t('reservation'), wideOnly: true, cell: ({ reservation }) => reservation },
    { header: t('stateLabel'), cell: ({ status }) => <EnrollmentBadge status={status} /> },
    { header: t('enrollments.messages'), cell: ({ steps }) => <Tally visits={steps} /> },
    { header: t('version'), wideOnly: true, cell: ({ version }) => version },
    { header: t('enrollments.began'), cell: ({ createdAt }) => <Time at={createdAt} /> },
  ]
  const bulk = {
    journey: journey.id,
    chosen: chosen.length > 0 ? chosen : undefined,
    onClose: () => setDialog(undefined),
  }
  return (
    <>
      <CountFilter
        name="status"
        label={t('stateLabel')}
        choices={ENROLLMENT_STATUSES.map((value) => ({
          value,
          label: t(`status.${value}`),
          count: stats?.enrollments[value],
        }))}
      />
      <Filters journey={journey} />
      {(hasFailures || hasVersions) && journey.state !== 'archived' && (
        <Allowed needs="operator">
          <Group gap="xs" mb="sm" justify="flex-end">
            <Text size="sm" c="dimmed" role="status">
              {chosen.length > 0 && t('enrollments.chosen', { count: chosen.length })}
            </Text>
            {hasFailures && (
              <Button size="xs" variant="default" onClick={() => setDialog('rerun')}>
                {t('rerun.open')}
              </Button>
            )}
            {hasVersions && (
              <Button size="xs" variant="default" onClick={() => setDialog('move')}>
                {t('move.open')}
              </Button>
            )}
          </Group>
        </Allowed>
      )}
      <Card flush>
        <PagedTable
          label={t('tab.enrollments')}
          list={list}
          columns={columns}
          rowKey={({ id }) => id}
          rowLink={({ id }) => ['journeys', journey.id, 'enrollments', id]}
          empty={<Nobody journey={journey} filtered={Object.values(query).some(Boolean)} />}
        />
      </Card>
      {dialog === 'rerun' && <RerunDialog {...bulk} />}
      {dialog === 'move' && <MoveDialog {...bulk} from={query.version} />}
    </>
  )
}

function Filters({ journey }: { journey: Journey }): ReactNode {
  const [filters, setFilters] = useFilters()
  const choices = {
    step: allSteps(journey.published?.steps ?? []).map((step) => ({
      value: step.id,
      label: stepLabel(step),
    })),
    stepStatus: VISIT_STATUSES.map((value) => ({ value, label: t(`visit.${value}`) })),
    version: useVersions(journey.id).map(({ version }) => ({
      value: String(version),
      label: t('versionNumber', { version }),
    })),
  }
  return (
    <Group gap="xs" mb="sm" className={classes.filters}>
      {(['step', 'stepStatus', 'version'] as const).map((name) => (
        <Select
          key={name}
          aria-label={t(`filter.${name}.label`)}
          data={[{ value: '', label: t(`filter.${name}.any`) }, ...choices[name]]}
          value={filters[name] ?? ''}
          onChange={(value) => setFilters({ [name]: value ?? '' })}
        />
      ))}
    </Group>
  )
}
