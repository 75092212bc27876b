import { Box, Text, UnstyledButton } from '@mantine/core'
import { IconAlertCircle, IconAlertTriangle } from '@tabler/icons-react'
import { type ReactNode, use } from 'react'
import { Badge, formatNumber, type Look, Medallion } from '../../../../ui/index.ts'
import { isMessage } from '../../model/tree.ts'
import type { Finding, Step } from '../../model/types.ts'
import { conditionsText, dedupeText, stepSummary, stepTitle, worded } from '../../words.ts'
import { useBuilder, useSelection } from '../context.ts'
import { findingText } from '../finding-text.ts'
import { LOOKS } from '../looks.ts'
import { t } from '../texts/index.ts'
import classes from './canvas.module.css'
import { Moving } from './moving.ts'
import { StepMenu } from './step-menu.tsx'

const ALARMS: Record<string, string> = { inDoubt: 'warn', failed: 'bad' }

interface CardProps {
  look: Look
  title: string
  summary: string
  findings: Finding[]
  counts?: Record<string, number>
  selected: boolean
  moving?: boolean
  onOpen: () => void
  children?: ReactNode
}

function Card(props: CardProps): ReactNode {
  const { findings, counts, selected } = props
  const errors = findings.filter(({ isError }) => isError)
  const [error] = errors
  const sign: Look = error
    ? { tone: 'bad', icon: IconAlertCircle }
    : { tone: 'warn', icon: IconAlertTriangle }
  return (
    <div
      className={classes.card}
      data-selected={selected || undefined}
      data-wrong={error ? true : undefined}
      data-moving={props.moving || undefined}
    >
      <UnstyledButton className={classes.open} aria-current={selected} onClick={props.onOpen}>
        <Medallion {...props.look} />
        <Box component="span" miw={0}>
          <Text component="span" display="block" size="sm" fw={600} truncate>
            {props.title}
          </Text>
          <Text
            component="span"
            size="xs"
            lh={1.3}
            lineClamp={2}
            c={error ? 'var(--bad)' : 'dimmed'}
          >
            {error ? findingText(error) : props.summary}
          </Text>
        </Box>
        {findings.length > 0 && (
          <span className={classes.sign}>
            <Badge {...sign}>
              {t(error ? 'review.errors' : 'review.warnings', {
                count: errors.length || findings.length,
              })}
            </Badge>
          </span>
        )}
      </UnstyledButton>
      {props.children}
      {counts && (
        <dl className={classes.counts}>
          {Object.entries(counts).map(([name, count]) => (
            <div key={name} data-tone={count > 0 ? ALARMS[name] : undefined}>
              <dt>{worded('count', name)}</dt>
              <dd>{formatNumber(count, { notation: count < 10_000 ? 'standard' : 'compact' })}</dd>
            </div>
          ))}
        </dl>
      )}
    </div>
  )
}

export function TriggerCard(): ReactNode {
  const { journey, review, stats } = useBuilder()
  const [{ panel }, select] = useSelection()
  const { event, filter = [], dedupe } = journey.trigger
  return (
    <Card
      look={LOOKS.trigger}
      title={event ? t('trigger.starts', { event: worded('event', event) }) : t('panel.trigger')}
      summary={[conditionsText(filter), dedupeText(dedupe)].filter(Boolean).join(' · ')}
      findings={review.findings.filter(({ field }) => field.startsWith('trigger.'))}
      counts={stats?.outcomes}
      selected={panel === 'trigger'}
      onOpen={() => select({ panel: 'trigger' })}
    />
  )
}

export function StepCard({ step }: { step: Step }): ReactNode {
  const { review, stats, readOnly } = useBuilder()
  const [selected, select] = useSelection()
  const [moving] = use(Moving)
  const tally = stats?.steps.find((each) => each.step === step.id)
  const { entered = 0, waiting = 0, passed = 0, sent = 0, skipped = 0, inDoubt = 0 } = tally ?? {}
  const counts: Record<string, number> = isMessage(step)
    ? { entered, waiting, sent, skipped, inDoubt }
    : { entered, waiting, passed }
  if (tally?.failed) counts.failed = tally.failed
  return (
    <Card
      look={LOOKS[step.type]}
      title={stepTitle(step)}
      summary={stepSummary(step)}
      findings={review.findings.filter(({ stepId }) => stepId === step.id)}
      counts={stats && counts}
      selected={selected.step === step.id}
      moving={moving === step.id}
      onOpen={() => select({ step: step.id })}
    >
      {!readOnly && <StepMenu step={step} />}
    </Card>
  )
}
