import { Button, Checkbox } from '@mantine/core'
import { IconListDetails, IconPlayerPlay } from '@tabler/icons-react'
import { type ReactNode, useState } from 'react'
import {
  Allowed,
  Card,
  type Column,
  EmptyState,
  PagedTable,
  PageHeader,
  useCan,
  useFilters,
  usePaged,
} from '../../ui/index.ts'
import { BulkActions } from './bulk.tsx'
import type { Run } from './data.ts'
import { RunFilters, type RunQuery, useRunQuery } from './filters.tsx'
import { StartDialog } from './start.tsx'
import { nameOf, runColumns } from './table.tsx'
import { t } from './texts/index.ts'

export default function RunsView(): ReactNode {
  const [{ cursor }] = useFilters()
  const query = useRunQuery()
  const [starting, setStarting] = useState(false)
  return (
    <>
      <PageHeader
        title={t('title')}
        description={t('about')}
        actions={
          <Allowed needs="operator">
            <Button
              leftSection={<IconPlayerPlay size={16} aria-hidden />}
              onClick={() => setStarting(true)}
            >
              {t('start.title')}
            </Button>
          </Allowed>
        }
      />
      <RunFilters />
      <Runs query={query} place={JSON.stringify([query, cursor])} />
      {starting && <StartDialog suggested={query.workflow} onClose={() => setStarting(false)} />}
    </>
  )
}

function Runs({ query, place }: { query: RunQuery; place: string }): ReactNode {
  const list = usePaged('/runs', { query })
  const [picked, setPicked] = useState({ place, runs: [] as Run[] })
  const pick = (runs: Run[]): void => setPicked({ place, runs })
  // A choice is dropped with its filter or page, but not when newer runs push it out of sight.
  const selected = (picked.place === place ? picked.runs : []).map(
    (run) => list.items.find(({ id }) => id === run.id) ?? run,
  )
  const isSelected = (run: Run): boolean => selected.some(({ id }) => id === run.id)
  const all = list.items.every(isSelected)
  const checkboxes: Column<Run> = {
    header: t('bulk.selection'),
    control: true,
    headerCell: (
      <Checkbox
        size="xs"
        aria-label={t('bulk.selectAll')}
        checked={all}
        indeterminate={!all && selected.length > 0}
        onChange={() => pick(all ? [] : list.items)}
      />
    ),
    cell: (run) => (
      <Checkbox
        size="xs"
        aria-label={t('bulk.select', { name: nameOf(run) })}
        checked={isSelected(run)}
        onChange={({ target }) =>
          pick(target.checked ? [...selected, run] : selected.filter(({ id }) => id !== run.id))
        }
      />
    ),
  }
  const canAct = useCan('operator')
  const filtered = Object.values(query).some(Boolean)
  const empty = list.toNext ? 'notHere' : filtered ? 'noMatch' : 'none'
  return (
    <>
      <Card flush>
        <PagedTable
          label={t('title')}
          list={list}
          columns={[...(canAct ? [checkboxes] : []), ...runColumns()]}
          rowKey={({ id }) => id}
          rowLink={({ id }) => ['runs', id]}
          empty={
            <EmptyState icon={IconListDetails} title={t(`empty.${empty}.title`)}>
              {t(`empty.${empty}.next`)}
            </EmptyState>
          }
        />
      </Card>
      <BulkActions selected={selected} onClear={() => pick([])} />
    </>
  )
}
