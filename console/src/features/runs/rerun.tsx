import { NativeSelect, Text } from '@mantine/core'
import { IconShieldCheck } from '@tabler/icons-react'
import { type ReactNode, useState } from 'react'
import { ActionDialog, NoteField, Notice, oneOf, useGo } from '../../ui/index.ts'
import { control, type Run, useHistory, useVersions } from './data.ts'
import { t } from './texts/index.ts'

export function RerunDialog(props: { run: Run; from?: string; onClose: () => void }): ReactNode {
  const { run, onClose } = props
  const go = useGo()
  const [from, setFrom] = useState(props.from ?? '')
  const [version, setVersion] = useState(run.version)
  const [note, setNote] = useState('')
  const versions = [...new Set([...useVersions(run.workflow), run.version])]
  const steps = (useHistory(run).events ?? []).flatMap(({ step, event }) =>
    step !== null && event !== 'received' ? [step] : [],
  )
  const ending = oneOf(['failed', 'cancelled'], run.status) ?? 'completed'
  return (
    <ActionDialog
      title={run.parent ? t('rerun.childTitle', { step: run.parent.step }) : t('rerun.title')}
      submit={t('rerun.submit')}
      done={t('rerun.done')}
      size="lg"
      act={(api) => control(api, 'rerun', run.id, note, { from: from || undefined, version })}
      onClose={onClose}
      onDone={({ id }) => go(['runs', id])}
    >
      <Text size="sm">
        {t('rerun.does')} {run.parent && t('rerun.alone')}
      </Text>
      <Notice tone="good" icon={IconShieldCheck}>
        {t('rerun.effects')}
      </Notice>
      <NativeSelect
        label={t('rerun.from')}
        description={ending !== 'completed' && t('rerun.afterCleanup')}
        data={[{ value: '', label: t(`rerun.default.${ending}`) }, ...new Set(steps)]}
        value={from}
        onChange={({ target }) => setFrom(target.value)}
      />
      {versions.length > 1 && (
        <NativeSelect
          label={t('version')}
          data={versions.map((each) => ({
            value: `${each}`,
            label:
              each === run.version ? t('rerun.sameVersion', { version: `${each}` }) : `${each}`,
          }))}
          value={version}
          onChange={({ target }) => setVersion(Number(target.value))}
        />
      )}
      <NoteField value={note} onChange={setNote} />
    </ActionDialog>
  )
}
