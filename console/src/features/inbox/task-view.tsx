import { Grid, Stack, Text } from '@mantine/core'
import {
  IconArrowBackUp,
  IconCircleCheck,
  IconClock,
  IconHourglassEmpty,
} from '@tabler/icons-react'
import type { ReactNode } from 'react'
import {
  Badge,
  Card,
  CopyableId,
  Facts,
  Loaded,
  type Look,
  PageHeader,
  RelativeTime,
  Time,
  useParam,
  ValueView,
} from '../../ui/index.ts'
import { type Task, useTask } from './data.ts'
import { Decision } from './decision.tsx'
import { t } from './texts/index.ts'

const LOOKS: Record<Task['status'], Look> = {
  open: { tone: 'warn', icon: IconClock },
  decided: { tone: 'good', icon: IconCircleCheck },
  withdrawn: { tone: 'neutral', icon: IconArrowBackUp },
  expired: { tone: 'neutral', icon: IconHourglassEmpty },
}

export default function TaskView(): ReactNode {
  const query = useTask(useParam('id'))
  const status = query.data?.status
  return (
    <>
      <PageHeader
        title={query.data?.title ?? t('task')}
        back={{ to: 'inbox', label: t('title') }}
        badges={status && <Badge {...LOOKS[status]}>{t(`status.${status}`)}</Badge>}
      />
      <Loaded query={query}>{(task) => <Details task={task} />}</Loaded>
    </>
  )
}

function Details({ task }: { task: Task }): ReactNode {
  const expiresAt = task.status === 'open' && task.expiresAt
  return (
    <Grid>
      <Grid.Col span={{ base: 12, md: 7 }} miw={0}>
        <Card title={t('payload')}>
          {task.payload === null ? (
            <Text size="sm" c="dimmed">
              {t('noPayload')}
            </Text>
          ) : (
            <ValueView value={task.payload} />
          )}
        </Card>
      </Grid.Col>
      <Grid.Col span={{ base: 12, md: 5 }} miw={0}>
        <Stack>
          <Decision task={task} />
          <Card>
            <Facts
              facts={[
                { label: t('asked'), value: <Time at={task.createdAt} /> },
                { label: t('expires'), value: expiresAt ? <RelativeTime at={expiresAt} /> : null },
                {
                  label: t('run'),
                  value: <CopyableId id={task.runId} short to={['runs', task.runId]} />,
                },
                { label: t('step'), value: task.step },
              ]}
            />
          </Card>
        </Stack>
      </Grid.Col>
    </Grid>
  )
}
