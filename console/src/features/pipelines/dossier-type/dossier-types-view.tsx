import { IconChecklist } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import {
  Card,
  type Column,
  DataTable,
  EmptyState,
  formatList,
  formatNumber,
  Loaded,
  PageHeader,
} from '../../../ui/index.ts'
import { type StoredDossierType, useDossierTypes } from '../data.ts'
import { stampText } from '../editor/kind.ts'
import { requirementText, useNames } from '../names.ts'
import { New } from '../new.tsx'
import { Starters } from '../starters.tsx'
import { t } from '../texts/index.ts'

export default function DossierTypesView(): ReactNode {
  const query = useDossierTypes()
  const names = useNames()
  const columns: Column<StoredDossierType>[] = [
    { header: t('dossierType.one'), cell: ({ id, name }) => name ?? id },
    {
      header: t('requires.title'),
      cell: ({ requires = [] }) => formatList(requires.map((each) => requirementText(each, names))),
    },
    {
      header: t('rules.title'),
      wideOnly: true,
      cell: ({ rules = [] }) => formatNumber(rules.length),
    },
    { header: t('editor.inUse'), cell: stampText },
  ]
  return (
    <>
      <PageHeader
        title={t('dossierType.title')}
        description={t('dossierType.about')}
        actions={<New kind="dossierType" taken={query.data?.items} />}
      />
      <Card flush>
        <Loaded query={query}>
          {({ items }) =>
            items.length > 0 ? (
              <DataTable
                label={t('dossierType.title')}
                columns={columns}
                rows={items}
                rowKey={({ id }) => id}
                rowLink={({ id }) => ['dossier-types', id]}
              />
            ) : (
              <EmptyState icon={IconChecklist} title={t('dossierType.empty')} action={<Starters />}>
                {t('dossierType.emptyNext')}
              </EmptyState>
            )
          }
        </Loaded>
      </Card>
    </>
  )
}
