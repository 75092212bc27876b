import { Divider, NativeSelect, Text, TextInput } from '@mantine/core'
import { type ReactNode, useState } from 'react'
import {
  ActionDialog,
  blankOf,
  fieldError,
  Loaded,
  Notice,
  toast,
  useGo,
  ValueForm,
} from '../../ui/index.ts'
import { useWorkflows } from './data.ts'
import { t } from './texts/index.ts'

export function StartDialog(props: { suggested?: string; onClose: () => void }): ReactNode {
  const go = useGo()
  const query = useWorkflows()
  const startable = query.data?.items.filter((each) => each.startable) ?? []
  const [name, setName] = useState(props.suggested)
  const [inputs, setInputs] = useState(new Map<string, unknown>())
  const [key, setKey] = useState('')
  // The first of a name is its newest version, which is the one that starts.
  const chosen = startable.find((each) => each.name === name) ?? startable[0]
  const workflow = chosen?.name ?? ''
  const schema = chosen?.inputSchema
  const input = inputs.has(workflow) ? inputs.get(workflow) : blankOf(schema ?? undefined)
  return (
    <ActionDialog
      title={t('start.title')}
      submit={t('start.submit')}
      size="lg"
      disabled={!chosen}
      act={(api) => api.post('/runs', { body: { workflow, input, key: key.trim() || undefined } })}
      onClose={props.onClose}
      onDone={({ id, created }) => {
        toast(t(created ? 'start.done' : 'start.existed'), created ? 'good' : 'info')
        go(['runs', id])
      }}
    >
      {(error) => (
        <Loaded query={query}>
          {() =>
            chosen ? (
              <>
                <NativeSelect
                  label={t('workflow')}
                  data={[...new Set(startable.map((each) => each.name))]}
                  value={workflow}
                  onChange={({ target }) => setName(target.value)}
                />
                <Divider />
                {!schema && (
                  <Text size="sm" c="dimmed">
                    {t('start.noSchema')}
                  </Text>
                )}
                <ValueForm
                  key={workflow}
                  label={t('input')}
                  field="input"
                  {...{ schema, error }}
                  value={input}
                  onChange={(to) => setInputs(new Map(inputs).set(workflow, to))}
                />
                <Divider />
                <TextInput
                  label={t('start.key')}
                  description={t('start.keyHelp')}
                  maxLength={255}
                  value={key}
                  error={fieldError(error, 'key')}
                  onChange={({ target }) => setKey(target.value)}
                />
              </>
            ) : (
              <Notice title={t('start.none')}>{t('start.noneNext')}</Notice>
            )
          }
        </Loaded>
      )}
    </ActionDialog>
  )
}
