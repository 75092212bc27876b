import { Button, Grid, Stack, Text } from '@mantine/core'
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
  PlainLink,
  RelativeTime,
  Time,
  useParam,
  ValueView,
} from '../../ui/index.ts'
import { type Task, useTask } from './data.ts'
import { Decision } from './decision.tsx'
import { useSubjects } from './subject.ts'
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
  const subjectOf = useSubjects()
  return (
    <>
      <PageHeader
        title={query.data ? (subjectOf(query.data)?.title ?? query.data.title) : t('task')}
        back={{ to: 'inbox', label: t('title') }}
        badges={status && <Badge {...LOOKS[status]}>{t(`status.${status}`)}</Badge>}
      />
      <Loaded query={query}>{(task) => <Details task={task} />}</Loaded>
    </>
  )
}

function Payload({ task }: { task: Task }): ReactNode {
  const subject = useSubjects()(task)
  if (subject) {
    return (
      <Stack gap="xs" align="flex-start">
        <Text fw={500}>{subject.name}</Text>
        {task.status === 'open' && <Text size="sm">{subject.next}</Text>}
        <Button component={PlainLink} to={subject.to} variant="default">
          {subject.open}
        </Button>
      </Stack>
    )
  }
  if (task.payload !== null) return <ValueView value={task.payload} />
  return (
    <Text size="sm" c="dimmed">
      {t('noPayload')}
    </Text>
  )
}

function Details({ task }: { task: Task }): ReactNode {
  const expiresAt = task.status === 'open' && task.expiresAt
  return (
    <Grid>
      <Grid.Col span={{ base: 12, md: 7 }} miw={0}>
        <Card title={t('payload')}>
          <Payload task={task} />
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
