import { Button, Checkbox, List } from '@mantine/core'
import { type ReactNode, useState } from 'react'
import { ActionDialog, Allowed, useGo } from '../../ui/index.ts'
import { type GuestFile, nameOf } from './data.ts'
import { t } from './texts/index.ts'

export function Erase({ guest }: { guest: GuestFile }): ReactNode {
  const [stage, setStage] = useState<'asked' | 'understood'>()
  const go = useGo()
  const active = guest.enrollments.filter(({ status }) => status === 'active').length
  return (
    <Allowed needs="admin">
      <Button variant="default" c="var(--bad)" onClick={() => setStage('asked')}>
        {t('erase.open')}
      </Button>
      {stage && (
        <ActionDialog
          danger
          title={t('erase.title', { name: nameOf(guest) })}
          submit={t('erase.submit')}
          disabled={stage !== 'understood'}
          act={(api) => api.delete('/guests/{id}', { path: { id: guest.id } })}
          done={t('erase.done')}
          onDone={() => go('guests')}
          onClose={() => setStage(undefined)}
        >
          <List size="sm" spacing={6} pr="md">
            <List.Item>{t('erase.data')}</List.Item>
            {active > 0 && <List.Item>{t('erase.enrollments', { count: active })}</List.Item>}
            <List.Item>{t('erase.kept')}</List.Item>
            <List.Item>{t('erase.elsewhere')}</List.Item>
          </List>
          <Checkbox
            label={t('erase.understood')}
            checked={stage === 'understood'}
            onChange={({ target }) => setStage(target.checked ? 'understood' : 'asked')}
          />
        </ActionDialog>
      )}
    </Allowed>
  )
}
