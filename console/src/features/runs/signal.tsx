import { Text, TextInput } from '@mantine/core'
import { type ReactNode, useId, useState } from 'react'
import { ActionDialog, type Api, type Reply, toast, ValueForm } from '../../ui/index.ts'
import type { Run } from './data.ts'
import { t } from './texts/index.ts'

export function SignalDialog({ run, onClose }: { run: Run; onClose: () => void }): ReactNode {
  const waits = run.waitingFor.filter((wait) => wait.kind === 'signal')
  const awaited = [...new Set(waits.flatMap(({ names }) => names))]
  const [typed, setTyped] = useState(awaited[0] ?? '')
  const [payload, setPayload] = useState<unknown>()
  const suggestions = useId()
  const name = typed.trim()
  const wait = waits.find(({ names }) => names.includes(name))

  function send(api: Api): Promise<Reply<'post', '/runs/{id}/signals/{name}'>> {
    // Two people who answer the same wait send one signal. A second would be kept for the next wait.
    const key = wait && `console ${run.id} ${[...wait.step].slice(-100).join('')}`
    return api.post('/runs/{id}/signals/{name}', {
      path: { id: run.id, name },
      query: { key },
      // The client would send `{}` in place of no value.
      body: payload ?? new Blob(['null'], { type: 'application/json' }),
    })
  }

  return (
    <ActionDialog
      title={t('signal.label')}
      submit={t('signal.submit')}
      size="lg"
      disabled={!name}
      act={send}
      onClose={onClose}
      onDone={({ delivered }) =>
        toast(t(delivered ? 'signal.done' : 'signal.already'), delivered ? 'good' : 'warn')
      }
    >
      <TextInput
        required
        data-autofocus
        label={t('signal.name')}
        list={suggestions}
        maxLength={255}
        value={typed}
        onChange={({ target }) => setTyped(target.value)}
      />
      <datalist id={suggestions}>
        {awaited.map((each) => (
          <option key={each} value={each} />
        ))}
      </datalist>
      <ValueForm label={t('signal.payload')} value={payload} onChange={setPayload} />
      <Text size="sm">{wait ? t('signal.awaited', { step: wait.step }) : t('signal.kept')}</Text>
    </ActionDialog>
  )
}
