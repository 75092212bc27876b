import { Button, Text } from '@mantine/core'
import { type ReactNode, useState } from 'react'
import {
  ActionDialog,
  Allowed,
  formatDate,
  Loaded,
  PageHeader,
  useGet,
  useParam,
} from '../../ui/index.ts'
import type { Import } from './data.ts'
import { Draft } from './draft.tsx'
import { Result } from './result.tsx'
import { ImportBadge } from './status.tsx'
import { t } from './texts/index.ts'

export default function ImportView(): ReactNode {
  const id = useParam('id')
  const [loading, setLoading] = useState(false)
  const query = useGet('/imports/{id}', { path: { id } }, { pollMs: loading ? 1000 : 10_000 })
  const found = query.data
  if (loading !== (found?.status === 'loading')) setLoading(!loading)
  return (
    <>
      <PageHeader
        title={found?.name ?? t('unnamed')}
        back={{ to: 'imports', label: t('title') }}
        badges={found && <ImportBadge of={found} />}
        description={
          found &&
          t('sent', { count: found.rows.total, by: found.by, at: formatDate(found.createdAt) })
        }
        actions={found && <Cancel key={found.status} of={found} />}
      />
      <Loaded query={query}>
        {(shown) =>
          shown.status === 'draft' ? (
            <Allowed needs="operator" explain>
              <Draft key={id} of={shown} />
            </Allowed>
          ) : (
            <Result of={shown} />
          )
        }
      </Loaded>
    </>
  )
}

function Cancel({ of: { id, status } }: { of: Import }): ReactNode {
  const [asking, setAsking] = useState(false)
  if (status !== 'draft' && status !== 'loading') return null
  const words = t(`cancel.${status}.do`)
  return (
    <Allowed needs="operator">
      <Button variant="default" onClick={() => setAsking(true)}>
        {words}
      </Button>
      {asking && (
        <ActionDialog
          danger
          title={words}
          submit={words}
          act={(api) => api.post('/imports/{id}/cancel', { path: { id } })}
          onClose={() => setAsking(false)}
        >
          <Text size="sm">{t(`cancel.${status}.means`)}</Text>
        </ActionDialog>
      )}
    </Allowed>
  )
}
