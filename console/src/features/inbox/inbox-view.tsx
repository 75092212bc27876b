import { Text } from '@mantine/core'
import { IconInbox } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import {
  Card,
  type Column,
  EmptyState,
  LinkTabs,
  oneOf,
  PagedTable,
  PageHeader,
  RelativeTime,
  Time,
  useFilters,
} from '../../ui/index.ts'
import { choiceLabel } from './choices.ts'
import { TASK_STATUSES, type Task, useTasks } from './data.ts'
import { useSubjects } from './subject.ts'
import { t } from './texts/index.ts'

function Title({ task }: { task: Task }): ReactNode {
  const subject = useSubjects()(task)
  return (
    <>
      {subject?.title ?? task.title}
      {subject?.name && (
        <Text component="span" display="block" size="xs" c="dimmed">
          {subject.name}
        </Text>
      )}
    </>
  )
}

function columnsFor(status: Task['status']): Column<Task>[] {
  const title: Column<Task> = { header: t('task'), cell: (task) => <Title task={task} /> }
  if (status === 'open') {
    return [
      title,
      {
        header: t('choices'),
        wideOnly: true,
        cell: (task) => (
          <Text inherit c="dimmed" lineClamp={1}>
            {task.choices.map(choiceLabel).join(' · ')}
          </Text>
        ),
      },
      { header: t('asked'), cell: (task) => <RelativeTime at={task.createdAt} /> },
      {
        header: t('expires'),
        cell: (task) => task.expiresAt && <RelativeTime at={task.expiresAt} />,
      },
    ]
  }
  const choice: Column<Task> = {
    header: t('decision'),
    cell: (task) => task.choice && choiceLabel(task.choice),
  }
  const author: Column<Task>[] = [
    { header: t('by'), cell: (task) => task.by },
    {
      header: t('note'),
      cell: (task) =>
        task.note && (
          <Text inherit lineClamp={2}>
            {task.note}
          </Text>
        ),
    },
  ]
  return [
    title,
    ...{ decided: [choice, ...author], withdrawn: author, expired: [] }[status],
    { header: t('date'), cell: (task) => task.at && <Time at={task.at} /> },
  ]
}

export default function InboxView(): ReactNode {
  const [filters] = useFilters()
  const status = oneOf(TASK_STATUSES, filters.status) ?? 'open'
  const tabs = TASK_STATUSES.map((each) => ({
    to: 'inbox',
    search: { status: each === 'open' ? undefined : each },
    label: t(`tab.${each}`),
    current: each === status,
  }))
  return (
    <>
      <PageHeader title={t('title')} description={t('about')} />
      <LinkTabs label={t('byStatus')} tabs={tabs} />
      <Tasks key={status} status={status} />
    </>
  )
}

function Tasks({ status }: { status: Task['status'] }): ReactNode {
  const subjectOf = useSubjects()
  return (
    <Card flush>
      <PagedTable
        label={t(`tab.${status}`)}
        list={useTasks(status)}
        columns={columnsFor(status)}
        rowKey={({ id }) => id}
        rowLink={(task) => (status === 'open' && subjectOf(task)?.to) || ['inbox', task.id]}
        empty={
          <EmptyState icon={IconInbox} title={t(`empty.${status}.title`)}>
            {t(`empty.${status}.next`)}
          </EmptyState>
        }
      />
    </Card>
  )
}
