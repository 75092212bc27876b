import { IconAlertTriangle } from '@tabler/icons-react'
import {
  CERTAINTY_LOOKS,
  formatDuration,
  type Look,
  locale,
  type Place,
  STATUS_LOOKS,
} from '../../ui/index.ts'
import type { HistoryEvent, Run, Wait } from './data.ts'
import { t } from './texts/index.ts'

export interface Sentence {
  text: string
  look?: Look
  step?: string | null
  link?: { to: Place; label: string }
  /** When it ends, or with `expires`, when it stops waiting. */
  until?: string | null
  expires?: boolean
}

/** The error is a doubt that was left open, which must not be shown as a failure. */
export const isDoubt = (error: HistoryEvent['error'] | null): boolean =>
  error?.name === 'EffectInDoubt'

function ofWait(wait: Wait, children: number): Sentence {
  switch (wait.kind) {
    case 'timer':
      return { text: t(wait.step === null ? 'wait.start' : 'wait.timer'), until: wait.until }
    case 'retry':
      return { text: t('wait.retry', { attempt: wait.attempt }), until: wait.until }
    case 'signal': {
      const either = new Intl.ListFormat(locale(), { type: 'disjunction' })
      const names = either.format(wait.names.map((name) => t('quoted', { name })))
      return { text: t('wait.signal', { names }), until: wait.until, expires: true }
    }
    case 'task': {
      const link = { to: ['inbox', wait.taskId], label: t('open.task') }
      return { text: t('wait.task'), link, until: wait.until, expires: true }
    }
    case 'child': {
      const text = t('wait.child', { count: children })
      if (children > 1) return { text, step: null }
      return { text, link: { to: ['runs', wait.runId], label: t('open.child') } }
    }
    case 'effect': {
      const link = { to: ['effects', wait.effectId], label: t('open.effect') }
      if (wait.state !== 'checking' && wait.state !== 'needs_person') {
        return { text: t('wait.sending'), link }
      }
      return { text: t(`wait.${wait.state}`), link, look: CERTAINTY_LOOKS.unknown }
    }
    case 'capacity': {
      const text = t('wait.capacity', { position: wait.position, name: wait.capacity })
      return { text, link: { to: 'capacity', label: t('open.line') } }
    }
    case 'run':
      return { text: t('wait.run'), link: { to: ['runs', wait.runId], label: t('open.earlier') } }
    case 'worker':
      if (wait.available) return { text: t('wait.worker') }
      return { text: t('wait.noWorker'), look: { tone: 'warn', icon: IconAlertTriangle } }
  }
}

/** What will not end by itself comes first. */
function urgency(wait: Wait): number {
  if (wait.kind === 'worker') return wait.available ? 0 : 4
  if (wait.kind === 'effect')
    return { needs_person: 3, checking: 1, sending: 0, closed: 0 }[wait.state]
  return wait.kind === 'task' ? 2 : 0
}

function waitsOf({ waitingFor }: Run): Sentence[] {
  const children = waitingFor.filter(({ kind }) => kind === 'child')
  return waitingFor
    .filter((wait) => wait.kind !== 'child' || wait === children[0])
    .toSorted((a, b) => urgency(b) - urgency(a))
    .map((wait) => ({ step: wait.step, ...ofWait(wait, children.length) }))
}

function ofEnded({ status, error, createdAt }: Run, endedAt: string): Sentence {
  if (status === 'cancelled') return { text: t('ended.cancelled') }
  if (isDoubt(error)) return { text: t('ended.inDoubt'), look: CERTAINTY_LOOKS.unknown }
  const took = formatDuration(Date.parse(endedAt) - Date.parse(createdAt))
  return { text: t(status === 'failed' ? 'ended.failed' : 'ended.completed', { took }) }
}

/** Where a run stands, the main thing first. */
export function standingOf(run: Run): [Sentence, ...Sentence[]] {
  if (run.endedAt) return [ofEnded(run, run.endedAt)]
  const { paused, cancelling, running } = run
  const steps = running.map(({ step, progress }) => ({
    text: [t('runningStep', { step }), progress].filter(Boolean).join(': '),
  }))
  const waits = waitsOf(run)
  const [first = { text: t('working') }, ...rest] = [
    ...(paused ? [{ text: t(`paused.${paused.cause}.title`) }] : []),
    ...(cancelling ? [{ text: t('cancelling'), look: STATUS_LOOKS.cancelled }] : []),
    ...waits.filter(({ look }) => look),
    ...steps,
    ...waits.filter(({ look }) => !look),
  ]
  return [first, ...rest]
}
