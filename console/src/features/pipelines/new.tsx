import { Button, Radio, Stack, TextInput } from '@mantine/core'
import { IconPlus } from '@tabler/icons-react'
import { type ReactNode, useState } from 'react'
import { ActionDialog, Allowed, freeId, idFrom, useGo } from '../../ui/index.ts'
import { install } from './data.ts'
import { type Kind, LISTS } from './editor/kind.ts'
import { starterWords, useOffered } from './starters.tsx'
import { t } from './texts/index.ts'

/** Other routes have these addresses. */
const RESERVED = ['catalogue', 'starters', 'trials'].map((id) => ({ id }))

interface NewProps {
  kind: Kind
  taken: { id: string }[] | undefined
}

export function New(props: NewProps): ReactNode {
  const [open, setOpen] = useState(false)
  return (
    <Allowed needs="admin">
      <Button
        leftSection={<IconPlus size={16} aria-hidden />}
        disabled={!props.taken}
        onClick={() => setOpen(true)}
      >
        {t(`${props.kind}.new`)}
      </Button>
      {open && <NewDialog {...props} onClose={() => setOpen(false)} />}
    </Allowed>
  )
}

function NewDialog({ kind, taken = [], onClose }: NewProps & { onClose: () => void }): ReactNode {
  const go = useGo()
  const [name, setName] = useState('')
  const [from, setFrom] = useState('')
  const offered = useOffered().filter(({ dossierType }) => kind === 'pipeline' || dossierType)
  const starter = offered.find(({ id }) => id === from)
  const id = starter?.id ?? freeId(idFrom(name, LISTS[kind]), [...taken, ...RESERVED])
  return (
    <ActionDialog
      title={t(`${kind}.new`)}
      submit={t(starter ? 'starter.install' : 'new.submit')}
      act={async (api) => starter && install(api, starter)}
      onDone={() => go([LISTS[kind], id], starter ? {} : { new: name.trim() || id })}
      onClose={onClose}
    >
      {offered.length > 0 && (
        <Radio.Group label={t('new.from')} value={from} onChange={setFrom}>
          <Stack gap="xs" mt={6}>
            <Radio value="" label={t('new.blank')} />
            {offered.map((each) => (
              <Radio key={each.id} value={each.id} {...starterWords(each)} />
            ))}
          </Stack>
        </Radio.Group>
      )}
      {!starter && (
        <TextInput
          data-autofocus
          required
          label={t('name')}
          placeholder={t(`${kind}.example`)}
          description={name.trim() ? t('new.id', { id }) : t('new.idHelp')}
          maxLength={200}
          value={name}
          onChange={({ target }) => setName(target.value)}
        />
      )}
    </ActionDialog>
  )
}
