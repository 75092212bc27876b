import { Stack } from '@mantine/core'
import { IconTextScan2 } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import {
  Card,
  type Column,
  DataTable,
  EmptyState,
  formatList,
  Loaded,
  PageHeader,
} from '../../../ui/index.ts'
import { type StoredPipeline, usePipelines } from '../data.ts'
import { stampText } from '../editor/kind.ts'
import { typeName } from '../names.ts'
import { New } from '../new.tsx'
import { Starters } from '../starters.tsx'
import { t } from '../texts/index.ts'

export default function PipelinesView(): ReactNode {
  const query = usePipelines()
  const columns: Column<StoredPipeline>[] = [
    { header: t('pipeline.one'), cell: ({ id }) => id },
    { header: t('pipeline.reads'), cell: ({ types = [] }) => formatList(types.map(typeName)) },
    { header: t('editor.inUse'), cell: stampText },
  ]
  return (
    <>
      <PageHeader
        title={t('pipeline.title')}
        description={t('pipeline.about')}
        actions={<New kind="pipeline" taken={query.data?.items} />}
      />
      <Loaded query={query}>
        {({ items }) => (
          <Stack>
            {items.every(({ version }) => version === 0) && (
              <Card flush>
                <EmptyState icon={IconTextScan2} title={t('pipeline.empty')} action={<Starters />}>
                  {t('pipeline.emptyNext')}
                </EmptyState>
              </Card>
            )}
            <Card flush>
              <DataTable
                label={t('pipeline.title')}
                columns={columns}
                rows={items}
                rowKey={({ id }) => id}
                rowLink={({ id }) => ['pipelines', id]}
              />
            </Card>
          </Stack>
        )}
      </Loaded>
    </>
  )
}
