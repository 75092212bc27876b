import { Button, Text } from '@mantine/core'
import type { ReactNode } from 'react'
import { Card, type Column, oneOf, PagedTable, useFilters, usePaged } from '../../ui/index.ts'
import { EffectsTable } from '../effects/table.tsx'
import { canRerun, type Run, STATUSES } from './data.ts'
import { StatusSelect } from './filters.tsx'
import { runColumns } from './table.tsx'
import { t } from './texts/index.ts'

const Nothing = ({ children }: { children: string }): ReactNode => (
  <Text size="sm" c="dimmed" px="md" pb="md">
    {children}
  </Text>
)

export function RunEffects({ run }: { run: Run }): ReactNode {
  const list = usePaged(
    '/effects',
    { query: { runId: run.id, limit: 10 } },
    { param: 'effectCursor' },
  )
  if (!run.certainty) return null
  return (
    <Card flush title={t('effects')}>
      <EffectsTable
        label={t('effects')}
        list={list}
        empty={<Nothing>{t('childrensEffects')}</Nothing>}
      />
    </Card>
  )
}

export function Children(props: { run: Run; onRerun?: (child: Run) => void }): ReactNode {
  const { run, onRerun } = props
  const [filters, setFilters] = useFilters()
  const status = oneOf(STATUSES, filters.childStatus)
  const query = { parent: run.id, status, limit: 10 }
  const list = usePaged('/runs', { query }, { param: 'childCursor' })
  const narrowed = status || filters.childCursor || list.query.isPlaceholderData
  if (list.items.length === 0 && !narrowed) return null
  const rerun: Column<Run> = {
    header: t('rerun.label'),
    control: true,
    cell: (child) =>
      canRerun(child) && (
        <Button
          variant="default"
          size="compact-xs"
          aria-label={t('rerun.childTitle', { step: child.parent?.step ?? '' })}
          onClick={() => onRerun?.(child)}
        >
          {t('rerun.label')}
        </Button>
      ),
  }
  return (
    <Card
      flush
      title={t('children')}
      actions={
        <StatusSelect
          value={status}
          onChange={(childStatus) => setFilters({ childStatus }, { replace: true })}
        />
      }
    >
      <PagedTable
        label={t('children')}
        list={list}
        columns={[...runColumns({ asChildren: true }), ...(onRerun ? [rerun] : [])]}
        rowKey={({ id }) => id}
        rowLink={({ id }) => ['runs', id]}
        empty={<Nothing>{t('noChildren')}</Nothing>}
      />
    </Card>
  )
}
