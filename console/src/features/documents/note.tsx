import { Text, Textarea } from '@mantine/core'
import { type ComponentProps, type ReactNode, useState } from 'react'
import { ActionDialog, type Api, fieldError } from '../../ui/index.ts'
import { t } from './texts/index.ts'

interface NotedDialogProps
  extends Pick<ComponentProps<typeof ActionDialog>, 'danger' | 'disabled' | 'onClose'> {
  deed: 'accept' | 'reprocess' | 'withdraw' | 'reread' | 'retype'
  /** Of the document or section. */
  name: string
  act: (api: Api, note: string | undefined) => Promise<unknown>
  children?: ReactNode
}

/** Makes a new version, with a note that is kept beside its author and date. */
export function NotedDialog({ deed, name, act, children, ...rest }: NotedDialogProps): ReactNode {
  const [note, setNote] = useState('')
  return (
    <ActionDialog
      {...rest}
      title={t(`${deed}.title`, { name })}
      submit={t(`${deed}.submit`)}
      done={t(`${deed}.done`)}
      act={(api) => act(api, note.trim() || undefined)}
    >
      {(error) => (
        <>
          <Text size="sm">{t(`${deed}.means`)}</Text>
          {children}
          <Textarea
            label={t('note')}
            autosize
            minRows={2}
            maxRows={6}
            value={note}
            onChange={({ target }) => setNote(target.value)}
            error={fieldError(error, 'note')}
          />
        </>
      )}
    </ActionDialog>
  )
}
