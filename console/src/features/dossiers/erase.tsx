import { Button, Checkbox, List } from '@mantine/core'
import { type ReactNode, useState } from 'react'
import { ActionDialog, Allowed } from '../../ui/index.ts'
import { type Dossier, nameOf } from './data.ts'
import { t } from './texts/index.ts'

export function Erase({ dossier }: { dossier: Dossier }): ReactNode {
  const [open, setOpen] = useState(false)
  const [understood, setUnderstood] = useState(false)
  function close(): void {
    setOpen(false)
    setUnderstood(false)
  }
  return (
    <Allowed needs="admin">
      <Button variant="default" c="var(--bad)" onClick={() => setOpen(true)}>
        {t('erase.open')}
      </Button>
      {open && (
        <ActionDialog
          danger
          title={t('erase.title', { name: nameOf(dossier) })}
          submit={t('erase.submit')}
          disabled={!understood}
          act={(api) => api.delete('/dossiers/{id}', { path: { id: dossier.id } })}
          done={t('erase.done')}
          onClose={close}
        >
          <List size="sm" spacing={6} pr="md">
            <List.Item>{t('erase.data')}</List.Item>
            <List.Item>{t('erase.kept')}</List.Item>
          </List>
          <Checkbox
            label={t('erase.understood')}
            checked={understood}
            onChange={({ target }) => setUnderstood(target.checked)}
          />
        </ActionDialog>
      )}
    </Allowed>
  )
}
