import { Button, Text } from '@mantine/core'
import { IconBan, IconMail, IconPlayerPause, IconPlayerPlay, IconRepeat } from '@tabler/icons-react'
import { type ReactNode, useState } from 'react'
import { ActionDialog, Allowed, NoteField, Notice } from '../../ui/index.ts'
import { canCancel, canRerun, control, type Run } from './data.ts'
import { RerunDialog } from './rerun.tsx'
import { SignalDialog } from './signal.tsx'
import { t } from './texts/index.ts'

const CONTROLS = {
  signal: { icon: IconMail, allowed: (run) => !run.endedAt },
  pause: { icon: IconPlayerPause, allowed: (run) => canCancel(run) && !run.paused },
  resume: { icon: IconPlayerPlay, allowed: (run) => Boolean(run.paused) },
  cancel: { icon: IconBan, allowed: canCancel },
  end: { icon: IconBan, allowed: (run) => run.cancelling },
  rerun: { icon: IconRepeat, allowed: canRerun },
} satisfies Record<string, { icon: unknown; allowed: (run: Run) => boolean }>

type Control = keyof typeof CONTROLS

/** An open dialog, with the run as it was seen. */
export interface Asked {
  action: Control
  run: Run
  from?: string
}

export function Controls({ run, onAsk }: { run: Run; onAsk: (asked: Asked) => void }): ReactNode {
  const offered = (Object.keys(CONTROLS) as Control[]).filter((each) => CONTROLS[each].allowed(run))
  return (
    <Allowed needs="operator">
      {offered.map((action) => {
        const Sign = CONTROLS[action].icon
        return (
          <Button
            key={action}
            variant={action === 'resume' ? 'filled' : 'default'}
            leftSection={<Sign size={16} aria-hidden />}
            onClick={() => onAsk({ action, run })}
          >
            {t(`${action}.label`)}
          </Button>
        )
      })}
    </Allowed>
  )
}

export function ControlDialog({ action, ...props }: Asked & { onClose: () => void }): ReactNode {
  const { run, onClose } = props
  const [note, setNote] = useState('')
  if (action === 'signal') return <SignalDialog {...props} />
  if (action === 'rerun') return <RerunDialog {...props} />
  const stops = action === 'cancel' || action === 'end'
  return (
    <ActionDialog
      title={t(`${action}.submit`)}
      submit={t(`${action}.submit`)}
      done={t(`${action}.done`)}
      danger={stops}
      onClose={onClose}
      act={(api) =>
        action === 'end'
          ? control(api, 'cancel', run.id, note, { cleanup: false })
          : control(api, action, run.id, note)
      }
    >
      <Text size="sm">{t(`${action}.does`)}</Text>
      {stops && run.effects.confirmed + run.effects.unknown > 0 && (
        <Notice tone="warn">{t('cancel.effects')}</Notice>
      )}
      <NoteField value={note} onChange={setNote} />
    </ActionDialog>
  )
}
