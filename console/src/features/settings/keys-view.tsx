import { Button, Radio, Stack, Text, TextInput } from '@mantine/core'
import { IconKey, IconPlus } from '@tabler/icons-react'
import { type ReactNode, useState } from 'react'
import {
  ActionDialog,
  Card,
  type Column,
  common,
  EmptyState,
  fieldError,
  PagedTable,
  type Role,
  SecretDialog,
  Time,
} from '../../ui/index.ts'
import { type Key, useKeys } from './data.ts'
import { t } from './texts/index.ts'

const ROLES: Role[] = ['viewer', 'operator', 'admin', 'ingest']

type Made = Key & { secret: string }

export default function KeysView(): ReactNode {
  const [creating, setCreating] = useState(false)
  const [made, setMade] = useState<Made>()
  const [revoking, setRevoking] = useState<Key>()
  const columns: Column<Key>[] = [
    { header: t('name'), cell: ({ name }) => name },
    { header: t('keys.role'), cell: ({ role }) => common(`role.${role}`) },
    {
      header: t('keys.key'),
      cell: ({ ending }) => <Text span size="xs" ff="monospace">{`cz_…${ending}`}</Text>,
    },
    { header: t('keys.by'), cell: ({ by }) => by },
    { header: t('keys.created'), cell: ({ createdAt }) => <Time at={createdAt} /> },
    {
      header: t('actions'),
      control: true,
      cell: (key) => (
        <Button variant="default" size="compact-sm" onClick={() => setRevoking(key)}>
          {t('keys.revoke')}
        </Button>
      ),
    },
  ]
  const create = (
    <Button
      size="xs"
      leftSection={<IconPlus size={14} aria-hidden />}
      onClick={() => setCreating(true)}
    >
      {t('keys.new')}
    </Button>
  )
  return (
    <Card flush title={t('keys.title')} description={t('keys.about')} actions={create}>
      <PagedTable
        label={t('keys.title')}
        list={useKeys()}
        columns={columns}
        rowKey={({ id }) => id}
        empty={
          <EmptyState icon={IconKey} title={t('keys.empty.title')}>
            {t('keys.empty.next')}
          </EmptyState>
        }
      />
      {creating && <NewKey onClose={() => setCreating(false)} onMade={setMade} />}
      {made && (
        <SecretDialog
          title={t('keys.made', { name: made.name })}
          secret={made.secret}
          onClose={() => setMade(undefined)}
        >
          {t('keys.use')}
        </SecretDialog>
      )}
      {revoking && (
        <ActionDialog
          danger
          title={t('keys.revokeTitle', { name: revoking.name })}
          submit={t('keys.revokeSubmit')}
          act={(api) => api.delete('/keys/{id}', { path: { id: revoking.id } })}
          done={t('keys.revoked')}
          onClose={() => setRevoking(undefined)}
        >
          <Text size="sm">{t('keys.revokeWarning')}</Text>
        </ActionDialog>
      )}
    </Card>
  )
}

function NewKey(props: { onClose: () => void; onMade: (key: Made) => void }): ReactNode {
  const [name, setName] = useState('')
  const [role, setRole] = useState<Role>('viewer')
  return (
    <ActionDialog
      title={t('keys.new')}
      submit={t('keys.create')}
      act={(api) => api.post('/keys', { body: { name, role } })}
      onDone={props.onMade}
      onClose={props.onClose}
    >
      {(error) => (
        <>
          <TextInput
            data-autofocus
            required
            label={t('name')}
            description={t('keys.nameHelp')}
            value={name}
            onChange={({ target }) => setName(target.value)}
            error={fieldError(error, 'name')}
          />
          <Radio.Group
            label={t('keys.role')}
            value={role}
            onChange={(value) => setRole(value as Role)}
          >
            <Stack gap="sm" mt={6}>
              {ROLES.map((each) => (
                <Radio
                  key={each}
                  value={each}
                  label={common(`role.${each}`)}
                  description={t(`keys.may.${each}`)}
                />
              ))}
            </Stack>
          </Radio.Group>
        </>
      )}
    </ActionDialog>
  )
}
