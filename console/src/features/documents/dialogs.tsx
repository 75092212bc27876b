import { Checkbox, List, Text } from '@mantine/core'
import { type ReactNode, useState } from 'react'
import { v4 as uuid } from 'uuid'
import { ActionDialog, apiUrl, postForm, useTenant } from '../../ui/index.ts'
import { type Document, type DocumentType, typeName } from './data.ts'
import { NotedDialog } from './note.tsx'
import { rowsOf } from './reading/values.ts'
import { t } from './texts/index.ts'
import { PipelineSelect } from './upload/destination.tsx'
import { Gathered, namesOf, Refusal } from './upload/files.tsx'
import { formOf } from './upload/queue.ts'
import { Zone } from './upload/zone.tsx'

interface DialogProps {
  document: Document
  types: DocumentType[]
  name: string
  onClose: () => void
}

function Accept({ document: live, types, ...dialog }: DialogProps): ReactNode {
  // As it was when the person decided, so that a change behind the dialog is refused.
  const [{ id, version, sections }] = useState(live)
  const questions = sections.flatMap((section) =>
    section.questions.map(({ cause, field }) =>
      t(`question.${cause}`, {
        type: typeName(types, section.type ?? ''),
        name: rowsOf(section, types).find((row) => row.field.id === field)?.name ?? field ?? '',
        page: section.pages[0] ?? 1,
      }),
    ),
  )
  return (
    <NotedDialog
      {...dialog}
      deed="accept"
      act={(api, note) =>
        api.post('/documents/{id}/accept', { path: { id }, body: { version, note } })
      }
    >
      <List size="sm">
        {questions.map((question, place) => (
          <List.Item key={place}>{question}</List.Item>
        ))}
      </List>
    </NotedDialog>
  )
}

function Reprocess({ document, name, onClose }: DialogProps): ReactNode {
  const [pipeline, setPipeline] = useState(document.pipeline)
  const path = { id: document.id }
  return (
    <NotedDialog
      {...{ name, onClose }}
      deed="reprocess"
      act={(api, note) => api.post('/documents/{id}/reprocess', { path, body: { pipeline, note } })}
    >
      <PipelineSelect value={pipeline} onChange={setPipeline} />
    </NotedDialog>
  )
}

function Withdraw({ document: { id }, name, onClose }: DialogProps): ReactNode {
  return (
    <NotedDialog
      {...{ name, onClose }}
      danger
      deed="withdraw"
      act={(api, note) => api.post('/documents/{id}/withdraw', { path: { id }, body: { note } })}
    />
  )
}

function Replace({ document: { id }, name, onClose }: DialogProps): ReactNode {
  const url = apiUrl(useTenant(), '/documents/{id}/replace', { path: { id } })
  const [{ files, key }, setChosen] = useState({ files: [] as File[], key: '' })
  const [sent, setSent] = useState('')
  const choose = (next: File[]): void => setChosen({ files: next, key: uuid() })
  return (
    <ActionDialog
      size="lg"
      title={t('replace.title', { name })}
      submit={t('replace.submit')}
      done={t('replace.done')}
      disabled={files.length === 0}
      act={() => {
        setSent(namesOf(files))
        return postForm(url, formOf(files), { key })
      }}
      explain={(problem) => <Refusal error={problem} name={sent} />}
      onClose={onClose}
    >
      <Text size="sm">{t('replace.means')}</Text>
      <Zone onFiles={(more) => choose([...files, ...more])} />
      <Gathered files={files} onChange={choose} />
    </ActionDialog>
  )
}

function Erase({ document: { id }, name, onClose }: DialogProps): ReactNode {
  const [sure, setSure] = useState(false)
  return (
    <ActionDialog
      danger
      title={t('erase.title', { name })}
      submit={t('erase.submit')}
      done={t('erase.done')}
      disabled={!sure}
      act={(api) => api.delete('/documents/{id}', { path: { id } })}
      onClose={onClose}
    >
      <Text size="sm">{t('erase.means')}</Text>
      <Checkbox
        label={t('erase.sure')}
        checked={sure}
        onChange={({ target }) => setSure(target.checked)}
      />
    </ActionDialog>
  )
}

export const DIALOGS = {
  accept: Accept,
  reprocess: Reprocess,
  replace: Replace,
  withdraw: Withdraw,
  erase: Erase,
}
