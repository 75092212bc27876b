import { Checkbox, Select, Text, TextInput } from '@mantine/core'
import { type ReactNode, useState } from 'react'
import { ActionDialog, formatDate, Notice, toast } from '../../../ui/index.ts'
import { type Enrollment, useVersions } from '../data.ts'
import { t } from '../texts/index.ts'
import { guestOf } from './visit.tsx'

export const isMovable = ({ status }: Enrollment): boolean =>
  status === 'active' || status === 'failed'

interface BulkProps {
  journey: string
  /** Without them, all that it can apply to. */
  chosen?: string[]
  onClose: () => void
}

function useNote(): [note: string | undefined, field: ReactNode] {
  const [note, setNote] = useState('')
  const field = (
    <TextInput
      label={t('note')}
      description={t('noteHelp')}
      maxLength={500}
      value={note}
      onChange={({ target }) => setNote(target.value)}
    />
  )
  return [note.trim() || undefined, field]
}

export function StopDialog({
  enrollment,
  onClose,
}: {
  enrollment: Enrollment
  onClose: () => void
}): ReactNode {
  const [note, noteField] = useNote()
  return (
    <ActionDialog
      danger
      title={t('stop.title', { name: guestOf(enrollment) })}
      submit={t('stop.open')}
      act={(api) =>
        api.post('/enrollments/{id}/stop', { path: { id: enrollment.id }, body: { note } })
      }
      done={t('stop.done')}
      onClose={onClose}
    >
      <Text size="sm">{t('stop.means')}</Text>
      {noteField}
    </ActionDialog>
  )
}

export function RerunDialog({ journey: id, chosen, onClose }: BulkProps): ReactNode {
  // As they were when it opened: were they all to end meanwhile, "none" would mean "all".
  const [enrollments] = useState(chosen)
  const [note, noteField] = useNote()
  const [evenIfLate, setEvenIfLate] = useState(false)
  return (
    <ActionDialog
      title={t('rerun.open')}
      submit={t('rerun.submit')}
      act={async (api) => {
        let count = 0
        let cursor: string | undefined
        do {
          const body = { enrollments, note, evenIfLate, cursor }
          const page = await api.post('/journeys/{id}/enrollments/rerun', { path: { id }, body })
          count += page.rerun
          cursor = page.next ?? undefined
        } while (cursor)
        return count
      }}
      onDone={(count) => toast(t('rerun.done', { count }), count > 0 ? 'good' : 'warn')}
      onClose={onClose}
    >
      <Text size="sm" fw={500}>
        {enrollments ? t('appliesToChosen', { count: enrollments.length }) : t('rerun.all')}
      </Text>
      <Text size="sm">{t('rerun.means')}</Text>
      <Checkbox
        label={t('rerun.late')}
        description={t('rerun.lateHelp')}
        checked={evenIfLate}
        onChange={({ target }) => setEvenIfLate(target.checked)}
      />
      {noteField}
    </ActionDialog>
  )
}

export function MoveDialog({
  journey: id,
  chosen,
  from,
  onClose,
}: BulkProps & { from?: number }): ReactNode {
  const [enrollments] = useState(chosen)
  const [note, noteField] = useNote()
  const versions = useVersions(id)
  const [picked, setPicked] = useState<number>()
  const version = picked ?? versions[0]?.version
  const everyone = from ? t('move.allOn', { version: from }) : t('move.all')
  return (
    <ActionDialog
      title={t('move.open')}
      submit={t('move.submit')}
      disabled={!version}
      act={(api) =>
        api.post('/journeys/{id}/enrollments/move', {
          path: { id },
          body: { enrollments, version, from, note },
        })
      }
      explain={({ code }) =>
        code === 'conflict' && (
          <Notice tone="warn" role="alert" title={t('move.refused')}>
            {t('move.refusedWhy')}
          </Notice>
        )
      }
      onDone={({ moved }) => toast(t('move.done', { count: moved }), moved > 0 ? 'good' : 'warn')}
      onClose={onClose}
    >
      <Text size="sm" fw={500}>
        {enrollments ? t('appliesToChosen', { count: enrollments.length }) : everyone}
      </Text>
      <Text size="sm">{t('move.means')}</Text>
      <Select
        label={t('move.to')}
        data={versions.map((each) => ({
          value: String(each.version),
          label: `${t('versionNumber', { version: each.version })} · ${formatDate(each.createdAt)}`,
        }))}
        value={String(version)}
        onChange={(value) => setPicked(Number(value))}
      />
      {noteField}
    </ActionDialog>
  )
}
