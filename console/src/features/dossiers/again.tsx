import { Button, Text } from '@mantine/core'
import { type ReactNode, useState } from 'react'
import { ActionButton, ActionDialog, type Api } from '../../ui/index.ts'
import type { Dossier } from './data.ts'
import { t } from './texts/index.ts'

/** It asks first only where a person's decision would stop being the current one. */
export function ReviewAgain({ dossier: { id, decision } }: { dossier: Dossier }): ReactNode {
  const [decider, setDecider] = useState<string>()
  const doing = {
    act: (api: Api) => api.post('/dossiers/{id}/reviews', { path: { id } }),
    done: t('again.done'),
  }
  return (
    <>
      {decision ? (
        <Button variant="default" onClick={() => setDecider(decision.by)}>
          {t('again.open')}
        </Button>
      ) : (
        <ActionButton {...doing}>{t('again.open')}</ActionButton>
      )}
      {decider !== undefined && (
        <ActionDialog
          {...doing}
          title={t('again.title')}
          submit={t('again.open')}
          onClose={() => setDecider(undefined)}
        >
          <Text size="sm">{t('again.means', { by: decider })}</Text>
        </ActionDialog>
      )}
    </>
  )
}
