import { Progress, Stack, Text } from '@mantine/core'
import { IconArrowBackUp, IconEraser, IconEye } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { Badge, formatNumber, type Look, STATUS_LOOKS } from '../../ui/index.ts'
import type { Status, Summary } from './data.ts'
import { t } from './texts/index.ts'

const LOOKS: Record<Status, Look> = {
  queued: STATUS_LOOKS.queued,
  processing: STATUS_LOOKS.running,
  in_review: { tone: 'warn', icon: IconEye },
  completed: STATUS_LOOKS.completed,
  failed: STATUS_LOOKS.failed,
  withdrawn: { tone: 'neutral', icon: IconArrowBackUp },
  erased: { tone: 'neutral', icon: IconEraser },
}

/** The server counts no further back in the line. */
const COUNTED = 1000

export const STATUSES = Object.keys(LOOKS) as Status[]

type Standing = { status: Status } & Partial<
  Pick<Summary, 'position' | 'effectId' | 'pages' | 'pagesDone' | 'error'>
>

export function DocumentBadge({ status }: { status: Status }): ReactNode {
  return <Badge {...LOOKS[status]}>{t(`status.${status}`)}</Badge>
}

/** Its place in line, the page that is being read, or why it failed. */
export function standingText(of: Standing): string | undefined {
  const { status, position, pages, pagesDone = 0, error } = of
  if (of.effectId) return t('held.title')
  if (position && position > COUNTED) return t('farBack', { position: formatNumber(COUNTED) })
  if (status === 'queued' && position) return t('position', { position })
  if (status === 'failed' && error) return t(`failure.${error.code}.title`)
  if (status !== 'processing' || !pages) return undefined
  return t('pageOf', { page: Math.min(pagesDone + 1, pages), pages })
}

export function ReadProgress({ of }: { of: Standing }): ReactNode {
  const { status, pages, pagesDone = 0 } = of
  if (status !== 'processing' || !pages || of.effectId) return null
  return <Progress size="sm" w="100%" value={(100 * pagesDone) / pages} aria-label={t('read')} />
}

/** For a row of a list. */
export function DocumentStatus({ document: of }: { document: Standing }): ReactNode {
  const text = standingText(of)
  return (
    <Stack gap={3} display="inline-flex">
      <div>
        <DocumentBadge status={of.status} />
      </div>
      {text && (
        <Text size="xs" c="dimmed">
          {text}
        </Text>
      )}
      <ReadProgress of={of} />
    </Stack>
  )
}
