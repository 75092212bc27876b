import { Text } from '@mantine/core'
import type { ReactNode } from 'react'
import {
  Badge,
  CERTAINTY_LOOKS,
  CertaintyBadge,
  type Column,
  formatDuration,
  RelativeTime,
  StatusBadge,
  shortId,
} from '../../ui/index.ts'
import type { Run } from './data.ts'
import { isDoubt, standingOf } from './standing.ts'
import { t } from './texts/index.ts'

export const nameOf = (run: Run): string => `${run.workflow} ${run.key ?? shortId(run.id)}`

/** A run that ended on an abandoned doubt is `failed`, but its effect may have happened. */
export function RunBadge({ run }: { run: Run }): ReactNode {
  if (!isDoubt(run.error)) return <StatusBadge status={run.status} />
  return <Badge {...CERTAINTY_LOOKS.unknown}>{t('stopped')}</Badge>
}

/** Why it stopped, or what it waits for. */
function gistOf(run: Run): string | undefined {
  if (run.rerunBy) return t('wasRerun')
  if (run.status === 'failed' && !isDoubt(run.error)) return run.error?.message
  return run.endedAt && !isDoubt(run.error) ? undefined : standingOf(run)[0].text
}

function Name({ title, parts }: { title: string; parts: (string | null | false)[] }): ReactNode {
  return (
    <>
      {title}
      <Text
        span
        display="block"
        size="xs"
        c="dimmed"
        fw={400}
        miw="9rem"
        style={{ overflowWrap: 'anywhere' }}
      >
        {parts.filter(Boolean).join(' · ')}
      </Text>
    </>
  )
}

/** A child is known by the step that started it. */
export function runColumns({ asChildren = false } = {}): Column<Run>[] {
  return [
    {
      header: t('run'),
      cell: ({ id, key, workflow, version, parent, rerunOf }) => (
        <Name
          title={(asChildren && parent?.step) || workflow}
          parts={[
            asChildren ? `${workflow} v${version}` : (key ?? shortId(id)),
            !asChildren && parent && t('isChild'),
            rerunOf && t('isRerun'),
          ]}
        />
      ),
    },
    { header: t('status'), cell: (run) => <RunBadge run={run} /> },
    {
      header: t('effects'),
      cell: ({ certainty }) => certainty && <CertaintyBadge certainty={certainty} />,
    },
    {
      header: t('detail'),
      cell: (run) =>
        gistOf(run) && (
          <Text inherit c="dimmed" lineClamp={2} style={{ overflowWrap: 'anywhere' }}>
            {gistOf(run)}
          </Text>
        ),
    },
    {
      header: t('took'),
      align: 'end',
      wideOnly: true,
      cell: ({ createdAt, endedAt }) =>
        endedAt && (
          <Text span inherit style={{ whiteSpace: 'nowrap' }}>
            {formatDuration(Date.parse(endedAt) - Date.parse(createdAt))}
          </Text>
        ),
    },
    { header: t('created'), align: 'end', cell: (run) => <RelativeTime at={run.createdAt} /> },
  ]
}
