import { Button, Group, Stack, Text } from '@mantine/core'
import {
  IconArrowRampRight,
  IconBolt,
  IconChevronRight,
  IconClock,
  IconCode,
  IconDots,
  IconMail,
  IconRecycle,
  IconSubtask,
  IconUser,
} from '@tabler/icons-react'
import { type ReactNode, useState } from 'react'
import {
  CERTAINTY_LOOKS,
  ErrorText,
  formatDate,
  formatDuration,
  type Look,
  oneOf,
  PlainLink,
  RelativeTime,
  STATUS_LOOKS,
  Time,
  ValueView,
} from '../../ui/index.ts'
import type { HistoryEvent } from './data.ts'
import type { Span, SpanState } from './spans.ts'
import { t } from './texts/index.ts'
import classes from './timeline.module.css'

const ICONS = {
  step: IconCode,
  effect: IconBolt,
  sleep: IconClock,
  signal: IconMail,
  task: IconUser,
  child: IconSubtask,
  start: IconArrowRampRight,
}

const LOOKS: Record<SpanState, Look> = {
  ...STATUS_LOOKS,
  reused: { tone: 'neutral', icon: IconRecycle },
  unconfirmed: CERTAINTY_LOOKS.unknown,
  doubt: CERTAINTY_LOOKS.unknown,
  open: { tone: 'neutral', icon: IconDots },
}

const PLACES = { effect: 'effects', task: 'inbox', child: 'runs', start: 'runs' } as const
const EVENTS = ['began', 'retrying', 'deferred', 'completed', 'failed', 'cancelled'] as const

export function Clock({ at }: { at: string }): ReactNode {
  const today = new Date(at).toDateString() === new Date().toDateString()
  const options = { dateStyle: today ? undefined : 'short', timeStyle: 'medium' } as const
  return (
    <Text span size="xs" c="dimmed">
      <Time at={at}>{formatDate(at, options)}</Time>
    </Text>
  )
}

interface SpanRowProps {
  span: Span
  start: number
  end: number
  onRerun?: (from: string) => void
}

export function SpanRow({ span, start, end, onRerun }: SpanRowProps): ReactNode {
  const [open, setOpen] = useState(false)
  const { kind, step, state, bars, attempts, running, position } = span
  const { tone, icon: Sign } = LOOKS[state]
  const Kind = ICONS[kind]
  const percent = (at: number): number => Math.max(0, ((at - start) / (end - start)) * 100)
  const tookMs = Math.max(0, (bars.at(-1)?.to ?? 0) - (bars[0]?.from ?? 0))
  return (
    <li>
      <button
        type="button"
        className={classes.row}
        aria-expanded={open}
        onClick={() => setOpen(!open)}
      >
        <span className={classes.name} title={`${t(`kind.${kind}`)}: ${step}`}>
          <Kind size={15} role="img" aria-label={t(`kind.${kind}`)} />
          <span>{step}</span>
          {attempts > 1 && <small>{t('timeline.attempts', { count: attempts })}</small>}
        </span>
        <span className={classes.state} data-tone={tone}>
          <Sign size={14} aria-hidden />
          {position ? t('timeline.inLine', { position }) : t(`span.${state}`)}
        </span>
        <span className={classes.track} data-tone={tone}>
          {bars.map(({ from, to, shows }, place) => (
            <i
              key={place}
              data-shows={shows === 'state' && oneOf(['waiting', 'doubt'], state) ? 'wait' : shows}
              style={{
                left: `min(${percent(from)}%, 100% - 3px)`,
                width: `${percent(to) - percent(from)}%`,
              }}
            />
          ))}
        </span>
        <span className={classes.took}>
          {bars.length > 0 && state !== 'open' && formatDuration(tookMs)}
        </span>
        <IconChevronRight size={14} className={classes.chevron} aria-hidden />
      </button>
      {running?.heartbeatAt && (
        <div className={classes.pulse}>
          {running.progress && <b>{running.progress} · </b>}
          {t('timeline.heartbeat')} <RelativeTime at={running.heartbeatAt} />
        </div>
      )}
      {open && <Particulars span={span} onRerun={onRerun} />}
    </li>
  )
}

function Particulars({ span, onRerun }: Pick<SpanRowProps, 'span' | 'onRerun'>): ReactNode {
  const { kind, step, id, events, state, running } = span
  const linked = oneOf(['effect', 'task', 'child', 'start'], kind)
  return (
    <Stack gap="xs" className={classes.particulars}>
      {events.map((event, place) => (
        <Happening key={place} event={event} unconfirmed={state === 'unconfirmed'} />
      ))}
      {running && (
        <Group justify="space-between" gap="xs">
          {t('timeline.attemptRunning', { attempt: running.attempt })}
          <Clock at={running.startedAt} />
        </Group>
      )}
      {events.length === 0 && !running && t('timeline.notBegun')}
      <Group gap="xs">
        {linked && id && (
          <Button component={PlainLink} to={[PLACES[linked], id]} variant="default" size="xs">
            {t(`open.${linked}`)}
          </Button>
        )}
        {onRerun && (
          <Button variant="default" size="xs" onClick={() => onRerun(step)}>
            {t('rerun.fromHere')}
          </Button>
        )}
      </Group>
    </Stack>
  )
}

function Happening(props: { event: HistoryEvent; unconfirmed: boolean }): ReactNode {
  const { at, event, attempt, durationMs, until, error, value, reused } = props.event
  const known = props.unconfirmed && event === 'failed' ? 'unconfirmed' : oneOf(EVENTS, event)
  const words = [
    attempt && t('timeline.attempt', { attempt }),
    known ? t(`event.${known}`) : event,
    reused && t('event.reused'),
    durationMs !== undefined && formatDuration(durationMs),
    until &&
      (attempt
        ? t('timeline.rest', { time: formatDuration(Date.parse(until) - Date.parse(at)) })
        : t('timeline.until', { at: formatDate(until) })),
  ]
  return (
    <div>
      <Group justify="space-between" align="baseline" gap="xs" wrap="nowrap">
        <Text size="sm" fw={500}>
          {words.filter(Boolean).join(' · ')}
        </Text>
        <Clock at={at} />
      </Group>
      {error && <ErrorText error={error} />}
      {value != null && <ValueView value={value} />}
    </div>
  )
}
