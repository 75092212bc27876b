import { Button } from '@mantine/core'
import { IconPlugConnected, IconPlus } from '@tabler/icons-react'
import { type ReactNode, useState } from 'react'
import {
  Card,
  type Column,
  DataTable,
  EmptyState,
  Loaded,
  TextLink,
  useFilters,
  useGet,
} from '../../ui/index.ts'
import type { Source } from './data.ts'
import { heard, SourceDetails } from './source-details.tsx'
import { SourceForm } from './source-form.tsx'
import { t } from './texts/index.ts'

export default function SourcesView(): ReactNode {
  const [{ id }] = useFilters()
  return (
    <Loaded query={useGet('/sources', { query: { limit: 1000 } })}>
      {({ items }) => {
        const chosen = items.find((each) => each.id === id)
        return chosen ? <SourceDetails all={items} source={chosen} /> : <List all={items} />
      }}
    </Loaded>
  )
}

function List({ all }: { all: Source[] }): ReactNode {
  const [creating, setCreating] = useState(false)
  const columns: Column<Source>[] = [
    {
      header: t('name'),
      cell: ({ id, name }) => (
        <TextLink to="settings/sources" search={{ id }}>
          {name}
        </TextLink>
      ),
    },
    { header: t('system'), cell: ({ preset }) => (preset ? 'Apaleo' : t('other')) },
    { header: t('heard'), cell: heard },
  ]
  const create = (
    <Button
      size="xs"
      leftSection={<IconPlus size={14} aria-hidden />}
      onClick={() => setCreating(true)}
    >
      {t('new')}
    </Button>
  )
  return (
    <Card flush title={t('title')} description={t('about')} actions={create}>
      {all.length > 0 ? (
        <DataTable label={t('title')} columns={columns} rows={all} rowKey={({ id }) => id} />
      ) : (
        <EmptyState icon={IconPlugConnected} title={t('empty.title')}>
          {t('empty.next')}
        </EmptyState>
      )}
      {creating && <SourceForm all={all} onClose={() => setCreating(false)} />}
    </Card>
  )
}
