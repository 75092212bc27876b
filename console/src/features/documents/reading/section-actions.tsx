import { ActionIcon, Menu, Select } from '@mantine/core'
import { IconDots } from '@tabler/icons-react'
import { type ReactNode, useState } from 'react'
import { PlainLink } from '../../../ui/index.ts'
import { correct, type Document, type DocumentType, type Section, typeName } from '../data.ts'
import { NotedDialog } from '../note.tsx'
import { t } from '../texts/index.ts'

export type SectionDeed = 'retype' | 'reread'

interface MenuProps {
  section: Section
  label: string
  editable: boolean
  canType: boolean
  onChoose: (deed: SectionDeed) => void
}

export function SectionMenu({ section, label, editable, canType, onChoose }: MenuProps): ReactNode {
  if (!editable && !section.runId) return null
  return (
    <Menu position="bottom-end">
      <Menu.Target>
        <ActionIcon
          variant="subtle"
          color="gray"
          c="dimmed"
          aria-label={t('menuOf', { name: label })}
        >
          <IconDots size={16} aria-hidden />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        {canType && <Menu.Item onClick={() => onChoose('retype')}>{t('retype.open')}</Menu.Item>}
        {editable && <Menu.Item onClick={() => onChoose('reread')}>{t('reread.open')}</Menu.Item>}
        {section.runId && (
          <Menu.Item component={PlainLink} to={['runs', section.runId]}>
            {t('seeRun')}
          </Menu.Item>
        )}
      </Menu.Dropdown>
    </Menu>
  )
}

interface DialogProps {
  deed: SectionDeed
  document: Document
  section: Section
  types: DocumentType[]
  label: string
  onClose: () => void
}

export function SectionDialog(props: DialogProps): ReactNode {
  const { deed, section, types, label, onClose } = props
  // As it was when the person decided, so that a change behind the dialog is refused.
  const [document] = useState(props.document)
  const [type, setType] = useState(section.type)
  const path = { id: document.id, section: section.id }
  return (
    <NotedDialog
      deed={deed}
      name={label}
      onClose={onClose}
      disabled={deed === 'retype' && !type}
      act={(api, note) =>
        deed === 'retype'
          ? correct(api, document, section.id, { type: type ?? undefined, note })
          : api.post('/documents/{id}/sections/{section}/reprocess', { path, body: { note } })
      }
    >
      {deed === 'retype' && (
        <Select
          label={t('retype.type')}
          data={types.map(({ id }) => ({ value: id, label: typeName(types, id) }))}
          value={type}
          onChange={setType}
        />
      )}
    </NotedDialog>
  )
}
