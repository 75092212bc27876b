import { Button, NativeSelect, TextInput } from '@mantine/core'
import { IconPlus } from '@tabler/icons-react'
import { type ReactNode, useState } from 'react'
import { v4 as uuid } from 'uuid'
import {
  ActionDialog,
  Allowed,
  type Api,
  Notice,
  Problem,
  TextLink,
  useFilters,
  useGo,
} from '../../ui/index.ts'
import type { StoredDossierType } from '../pipelines/data.ts'
import type { Summary } from './data.ts'
import { t } from './texts/index.ts'

const CODE = /^[A-Za-z\d][\w.-]*$/

export function NewDossier({ types }: { types: StoredDossierType[] }): ReactNode {
  const [open, setOpen] = useState(false)
  return (
    <Allowed needs="operator">
      <Button leftSection={<IconPlus size={16} aria-hidden />} onClick={() => setOpen(true)}>
        {t('new.title')}
      </Button>
      {open && <NewDialog types={types} onClose={() => setOpen(false)} />}
    </Allowed>
  )
}

/** Saving under a code that is in use would rename that dossier, and mix two people's documents. */
async function create(
  api: Api,
  id: string,
  body: { type: string; name?: string },
): Promise<Summary> {
  const found = await api.get('/dossiers/{id}', { path: { id } }).catch((error: unknown) => {
    if (!(error instanceof Problem && error.status === 404)) throw error
  })
  if (found) throw new Problem(409, { code: 'conflict' })
  return api.put('/dossiers/{id}', { path: { id }, body })
}

function NewDialog({
  types,
  onClose,
}: {
  types: StoredDossierType[]
  onClose: () => void
}): ReactNode {
  const go = useGo()
  const [filters] = useFilters()
  const [type, setType] = useState(
    (types.find(({ id }) => id === filters.type) ?? types[0])?.id ?? '',
  )
  const [name, setName] = useState('')
  // Not made from the name, since the code outlives an erasure.
  const [code, setCode] = useState(() => uuid().slice(0, 8))
  const [sent, setSent] = useState('')
  const id = code.trim()
  const isWrong = id !== '' && !CODE.test(id)
  return (
    <ActionDialog
      title={t('new.title')}
      submit={t('new.submit')}
      disabled={isWrong || id === ''}
      act={(api) => {
        setSent(id)
        return create(api, id, { type, name: name.trim() || undefined })
      }}
      explain={({ code }) =>
        code === 'conflict' && (
          <Notice tone="warn" role="alert" title={t('new.taken', { id: sent })}>
            {t('new.takenNext')}{' '}
            <TextLink to={['dossiers', sent]} underline="always">
              {t('new.openIt')}
            </TextLink>
          </Notice>
        )
      }
      onDone={(made) => go(['dossiers', made.id])}
      onClose={onClose}
    >
      <NativeSelect
        label={t('type')}
        data={types.map(({ id, name }) => ({ value: id, label: name ?? id }))}
        value={type}
        onChange={({ target }) => setType(target.value)}
      />
      <TextInput
        data-autofocus
        label={t('new.name')}
        description={t('new.nameHelp')}
        maxLength={200}
        value={name}
        onChange={({ target }) => setName(target.value)}
      />
      <TextInput
        required
        label={t('new.code')}
        description={t('new.codeHelp')}
        autoCapitalize="none"
        spellCheck={false}
        maxLength={128}
        value={code}
        error={isWrong && t('new.codeWrong')}
        onChange={({ target }) => setCode(target.value)}
        onFocus={({ target }) => target.select()}
      />
    </ActionDialog>
  )
}
