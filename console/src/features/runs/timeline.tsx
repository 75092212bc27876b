import { Box, Button, Group, Text } from '@mantine/core'
import { IconFlag, IconMail } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import {
  Card,
  formatDuration,
  Loading,
  oneOf,
  ProblemNotice,
  Quote,
  useGet,
  useNow,
  ValueView,
} from '../../ui/index.ts'
import type { History, HistoryEvent, Run } from './data.ts'
import { Clock, SpanRow } from './span-row.tsx'
import { rowsOf } from './spans.ts'
import { isDoubt } from './standing.ts'
import { t } from './texts/index.ts'
import classes from './timeline.module.css'

const MARKS = [
  ...['started', 'rerun', 'paused', 'resumed', 'interrupted', 'cancelling', 'received'],
  ...['completed', 'failed', 'cancelled'],
] as const

interface TimelineProps {
  run: Run
  history: History
  /** There if the run can be rerun. */
  onRerun?: (from: string) => void
}

export function Timeline({ run, history, onRerun }: TimelineProps): ReactNode {
  const { events, error, readMore, readingMore } = history
  const refusals = useGet(
    '/effects',
    { query: { runId: run.id, certainty: 'not_started', limit: 200 } },
    {
      enabled: Boolean(events?.some(({ kind, event }) => kind === 'effect' && event === 'failed')),
    },
  )
  const clock = useNow()
  const start = Date.parse(run.createdAt)
  const lastAt = Date.parse(events?.at(-1)?.at ?? run.createdAt)
  // The browser's clock may be behind the database's.
  const end = Math.max(start + 1, lastAt, run.endedAt ? Date.parse(run.endedAt) : clock)
  const refused = new Set(refusals.data?.items.map(({ id }) => id))
  return (
    <Card flush title={t('timeline.title')}>
      {events ? (
        <div className={classes.frame}>
          <div className={classes.axis} aria-hidden>
            <div>
              {[0, 0.5, 1].map((part) => (
                <span key={part}>{part ? formatDuration((end - start) * part) : 0}</span>
              ))}
            </div>
          </div>
          <ol className={classes.rows} aria-label={t('timeline.title')}>
            {rowsOf(run, events, end, refused).map((row) =>
              'mark' in row ? (
                <MarkRow key={row.key} event={row.mark} />
              ) : (
                <SpanRow key={row.key} span={row} {...{ start, end, onRerun }} />
              ),
            )}
          </ol>
        </div>
      ) : error ? (
        <Box p="md">
          <ProblemNotice error={error} />
        </Box>
      ) : (
        <Loading />
      )}
      {readMore && (
        <Group justify="space-between" gap="xs" px="md" py="xs" className={classes.more}>
          <Text size="sm" c="dimmed">
            {t('timeline.first', { count: events?.length ?? 0 })}
          </Text>
          <Button variant="default" size="xs" loading={readingMore} onClick={readMore}>
            {t('timeline.more')}
          </Button>
        </Group>
      )}
    </Card>
  )
}

function MarkRow({ event }: { event: HistoryEvent }): ReactNode {
  const { at, by, step, note, value, error } = event
  const known = oneOf(MARKS, event.event)
  const signal = known === 'received'
  const Sign = signal ? IconMail : IconFlag
  const what = known && t(`mark.${isDoubt(error) ? 'inDoubt' : known}`, { name: step ?? '' })
  return (
    <li className={classes.mark}>
      <Sign size={15} aria-hidden />
      <Box flex={1} miw={0}>
        {what ?? event.event}
        {by && <b> {t('mark.by', { by })}</b>}
        {note && <Quote>{note}</Quote>}
        {signal && value != null && <ValueView value={value} />}
      </Box>
      <Clock at={at} />
    </li>
  )
}
