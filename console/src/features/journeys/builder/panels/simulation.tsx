import { Anchor, Box, Group, Stack, Text } from '@mantine/core'
import { IconCircleCheck, IconCircleMinus, IconCircleX, IconDoorExit } from '@tabler/icons-react'
import { type ReactNode, useState } from 'react'
import {
  Badge,
  formatDate,
  type Look,
  Medallion,
  Notice,
  type Schema,
} from '../../../../ui/index.ts'
import { findStep } from '../../model/tree.ts'
import { fieldLabel, pathLabel, stepLabel, stepTitle, worded } from '../../words.ts'
import { useBuilder } from '../context.ts'
import { LOOKS } from '../looks.ts'
import { t } from '../texts/index.ts'
import { Letter } from './letter.tsx'

const OUTCOMES: Record<string, Look> = {
  sent: { tone: 'good', icon: IconCircleCheck },
  skipped: { tone: 'warn', icon: IconCircleMinus },
  failed: { tone: 'bad', icon: IconCircleX },
  exited: { tone: 'warn', icon: IconDoorExit },
}

function Row(props: { look: Look; at?: string; title: string; children?: ReactNode }): ReactNode {
  const { timeZone } = useBuilder().property
  const day = { weekday: 'short', day: 'numeric', month: 'short' } as const
  return (
    <Group component="li" gap="sm" align="flex-start" wrap="nowrap">
      <Medallion {...props.look} />
      <Stack gap={2} flex={1} miw={0} mih={36} justify="center">
        {props.at && (
          <Text component="time" dateTime={props.at} size="xs" c="dimmed">
            {formatDate(props.at, { ...day, hour: 'numeric', minute: '2-digit', timeZone })}
          </Text>
        )}
        <Text size="sm" fw={500}>
          {props.title}
        </Text>
        {props.children}
      </Stack>
    </Group>
  )
}

function Entry({ item }: { item: Schema<'SimulatedStep'> }): ReactNode {
  const step = findStep(useBuilder().journey.steps, item.stepId)
  const [isOpen, setOpen] = useState(false)
  if (!step) return null
  const { at, outcome, reason, path, message } = item
  const look = OUTCOMES[outcome]
  const title = message?.subject ? `${stepTitle(step)}: ${message.subject}` : stepLabel(step)
  return (
    <Row look={LOOKS[step.type]} at={outcome === 'waited' ? undefined : at} title={title}>
      {look && (
        <Group gap="xs">
          <Badge {...look}>{worded('simulated', outcome)}</Badge>
          {message && (
            <Anchor
              component="button"
              size="sm"
              aria-expanded={isOpen}
              onClick={() => setOpen(!isOpen)}
            >
              {t(isOpen ? 'simulate.hide' : 'simulate.show')}
            </Anchor>
          )}
        </Group>
      )}
      {reason && <Text size="sm">{worded('reason', reason)}</Text>}
      {path && <Text size="sm">{t('simulate.takes', { path: pathLabel(step, path) })}</Text>}
      {isOpen && message && (
        <Box mt={4}>
          <Letter message={message} />
        </Box>
      )}
    </Row>
  )
}

export function Simulation({ simulation }: { simulation: Schema<'JourneySimulation'> }): ReactNode {
  const { event } = useBuilder().journey.trigger
  const { outcome, reason = '', field, at } = simulation.trigger
  if (outcome === 'filtered') {
    return (
      <Notice tone="warn" title={t('simulate.filtered')}>
        {field ? t('simulate.unmet', { field: fieldLabel(field) }) : worded('reason', reason)}
      </Notice>
    )
  }
  return (
    <Stack component="ol" gap="sm" m={0} p={0}>
      <Row look={LOOKS.trigger} at={at} title={worded('event', event) || t('panel.trigger')} />
      {simulation.items.map((item) => (
        <Entry key={item.stepId} item={item} />
      ))}
    </Stack>
  )
}
