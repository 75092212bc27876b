import { Box, Group, Text } from '@mantine/core'
import {
  IconClock,
  IconHourglass,
  IconPhoneIncoming,
  IconSearch,
  IconUser,
} from '@tabler/icons-react'
import type { ReactNode } from 'react'
import {
  Card,
  CERTAINTY_LOOKS,
  ErrorText,
  formatDate,
  formatDuration,
  type Look,
  Quote,
  RelativeTime,
  Time,
} from '../../ui/index.ts'
import type { Effect } from './data.ts'
import classes from './effects.module.css'
import { missingText, SITUATION_LOOKS } from './situation.ts'
import { t } from './texts/index.ts'

interface Entry extends Look {
  at: string
  title: string
  lines?: (string | false | null)[]
  error?: Effect['error']
  note?: string | null
}

const OUTCOME_LOOKS = {
  ...CERTAINTY_LOOKS,
  rejected: SITUATION_LOOKS.rejected,
  deferred: { tone: 'neutral', icon: IconHourglass },
  inFlight: SITUATION_LOOKS.sending,
} as const

function ofAttempt(attempt: Effect['attempts'][number]): Entry {
  const { at, answeredAt, reference, error } = attempt
  const outcome = attempt.outcome ?? 'inFlight'
  const took = answeredAt && formatDuration(Date.parse(answeredAt) - Date.parse(at))
  return {
    ...OUTCOME_LOOKS[attempt.cleared ? 'not_started' : outcome],
    ...{ at, error },
    title: t(`ledger.${attempt.purpose}`, { attempt: attempt.attempt }),
    lines: [
      [t(`outcome.${outcome}`), took].filter(Boolean).join(' · '),
      reference && t('ledger.reference', { reference }),
      attempt.cleared && t('ledger.cleared'),
    ],
  }
}

function ofCheck({ source, at, found, error, by }: Effect['checks'][number]): Entry {
  const tone = found ? 'good' : 'neutral'
  if (source === 'callback') {
    const lines = by ? [t('ledger.reportedBy', { by })] : []
    return { tone, icon: IconPhoneIncoming, at, title: t('ledger.callback'), lines }
  }
  const answer = found
    ? t('ledger.found', { count: found })
    : t(found === 0 ? 'ledger.empty' : 'ledger.unanswered')
  return { tone, icon: IconSearch, at, error, title: t('ledger.lookup'), lines: [answer] }
}

function ofDecision({ action, by, note, at }: Effect['decisions'][number]): Entry {
  return { tone: 'accent', icon: IconUser, at, note, title: t(`did.${action}`, { by }) }
}

/** All that was sent, asked and decided, oldest first, and then what is still to come. */
export function Ledger({ effect }: { effect: Effect }): ReactNode {
  const { decisions, attempts, checks, pending } = effect
  // At the same instant, a decision comes before the attempt that it caused.
  const entries = [...decisions.map(ofDecision), ...attempts.map(ofAttempt), ...checks.map(ofCheck)]
  return (
    <Card title={t('ledger.title')}>
      <ol className={classes.ledger} aria-label={t('ledger.title')}>
        {entries
          .toSorted((a, b) => Date.parse(a.at) - Date.parse(b.at))
          .map((entry, place) => (
            <Item
              key={place}
              {...entry}
              when={
                <Time at={entry.at}>
                  {formatDate(entry.at, { dateStyle: 'medium', timeStyle: 'medium' })}
                </Time>
              }
            />
          ))}
        {pending && pending.check !== 'answer' && (
          <Item
            ahead
            tone="neutral"
            icon={IconClock}
            title={pending.cause ? t('check.person') : missingText(pending)}
            when={pending.dueAt ? <RelativeTime at={pending.dueAt} /> : t('ledger.ahead')}
          />
        )}
      </ol>
    </Card>
  )
}

function Item(props: Omit<Entry, 'at'> & { when: ReactNode; ahead?: boolean }): ReactNode {
  const { tone, icon: Sign, title, lines = [], error, note, when, ahead } = props
  return (
    <li>
      <span className={classes.dot} data-tone={tone} data-ahead={ahead}>
        <Sign size={15} aria-hidden />
      </span>
      <Box miw={0} flex={1} pt={3}>
        <Group justify="space-between" align="baseline" gap="xs" style={{ rowGap: 0 }}>
          <Text size="sm" fw={500} miw={0}>
            {title}
          </Text>
          <Text size="xs" c="dimmed">
            {when}
          </Text>
        </Group>
        {lines.filter(Boolean).map((line, place) => (
          <Text key={place} size="sm" c="dimmed">
            {line}
          </Text>
        ))}
        {error && <ErrorText error={error} />}
        {note && <Quote>{note}</Quote>}
      </Box>
    </li>
  )
}
