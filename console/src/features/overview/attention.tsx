import { Box, Text } from '@mantine/core'
import {
  IconChevronRight,
  IconCircleCheck,
  IconCopy,
  IconInbox,
  IconRefresh,
  IconServerOff,
} from '@tabler/icons-react'
import type { ReactNode } from 'react'
import {
  Card,
  CERTAINTY_LOOKS,
  type Destination,
  formatDuration,
  type Look,
  Medallion,
  PlainLink,
  STATUS_LOOKS,
} from '../../ui/index.ts'
import type { Overview } from './data.ts'
import classes from './overview.module.css'
import type { en } from './texts/en.ts'
import { t } from './texts/index.ts'

interface Concern extends Look, Destination {
  kind: keyof typeof en.concern
  count: number
}

/** The gravest first. The last needs nobody yet, but whoever looks should know of it. */
function concernsOf({ attention, effects }: Overview): Concern[] {
  const duplicated = effects.filter(({ duplicates }) => duplicates > 0)
  const all: Concern[] = [
    {
      kind: 'doubts',
      count: attention.effectsNeedingPerson,
      ...CERTAINTY_LOOKS.unknown,
      to: 'effects',
      search: { state: 'needs_person' },
    },
    {
      kind: 'duplicates',
      count: duplicated.reduce((total, { duplicates }) => total + duplicates, 0),
      ...{ tone: 'bad', icon: IconCopy },
      to: 'effects',
      search: {
        certainty: 'confirmed',
        name: duplicated.length === 1 ? duplicated[0]?.name : undefined,
      },
    },
    {
      kind: 'noWorker',
      count: attention.runsWithoutWorker,
      tone: 'bad',
      icon: IconServerOff,
      to: 'runs',
      search: { status: 'queued' },
    },
    {
      kind: 'paused',
      count: attention.pausedRuns,
      ...STATUS_LOOKS.paused,
      to: 'runs',
      search: { status: 'paused' },
    },
    { kind: 'tasks', count: attention.openTasks, tone: 'accent', icon: IconInbox, to: 'inbox' },
    {
      kind: 'checking',
      count: attention.effectsChecking,
      tone: 'neutral',
      icon: IconRefresh,
      to: 'effects',
      search: { state: 'checking' },
    },
  ]
  return all.filter(({ count }) => count > 0)
}

export function Attention({ overview }: { overview: Overview }): ReactNode {
  const concerns = concernsOf(overview)
  const { oldestDoubtMs } = overview.attention
  const oldest = oldestDoubtMs !== null && (
    <Text size="sm" c="dimmed">
      {t('oldestDoubt', { age: formatDuration(oldestDoubtMs) })}
    </Text>
  )
  return (
    <Card flush title={t('attention')} actions={oldest}>
      <ul className={classes.concerns}>
        {concerns.every(({ kind }) => kind === 'checking') && (
          <li className={classes.concern}>
            <Medallion tone="good" icon={IconCircleCheck} />
            <Words title={t('calm.title')} next={t('calm.next')} />
          </li>
        )}
        {concerns.map(({ kind, count, tone, icon, to, search }) => (
          <li key={kind}>
            <PlainLink to={to} search={search} className={classes.concern}>
              <Medallion tone={tone} icon={icon} />
              <Words
                title={t(`concern.${kind}.title`, { count })}
                next={t(`concern.${kind}.next`)}
              />
              <IconChevronRight size={16} aria-hidden />
            </PlainLink>
          </li>
        ))}
      </ul>
    </Card>
  )
}

function Words({ title, next }: { title: string; next: string }): ReactNode {
  return (
    <Box flex={1} miw={0}>
      <Text fw={500}>{title}</Text>
      <Text size="sm" c="dimmed">
        {next}
      </Text>
    </Box>
  )
}
