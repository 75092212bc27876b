import { Group, Progress, Stack, Text } from '@mantine/core'
import { IconCircleCheck, IconGauge, IconHandStop, IconHourglass } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import {
  Badge,
  Card,
  EmptyState,
  formatDuration,
  formatRelative,
  Loaded,
  type Look,
  Notice,
  PageHeader,
  Pager,
  useNow,
} from '../../ui/index.ts'
import classes from './capacity.module.css'
import { type Capacity, useCapacities } from './data.ts'
import { Line } from './line.tsx'
import { t } from './texts/index.ts'

/** Beyond this many, slots are too thin to draw one by one. */
const MOST_DRAWN = 32

const LOOKS = {
  held: { tone: 'warn', icon: IconHandStop },
  full: { tone: 'accent', icon: IconHourglass },
  free: { tone: 'good', icon: IconCircleCheck },
} satisfies Record<string, Look>

function stateOf({ heldUntil, waiting, slots, inUse }: Capacity): keyof typeof LOOKS {
  if (heldUntil) return 'held'
  return waiting > 0 || (slots !== null && inUse >= slots) ? 'full' : 'free'
}

export default function CapacityView(): ReactNode {
  const list = useCapacities()
  return (
    <>
      <PageHeader title={t('title')} description={t('about')} />
      <Stack>
        <Loaded query={list.query}>
          {({ items }) =>
            items.length > 0 ? (
              items.map((capacity) => <Provider key={capacity.name} capacity={capacity} />)
            ) : (
              <Card flush>
                <EmptyState icon={IconGauge} title={t('empty.title')}>
                  {t('empty.next')}
                </EmptyState>
              </Card>
            )
          }
        </Loaded>
        <Pager list={list} />
      </Stack>
    </>
  )
}

function Provider({ capacity }: { capacity: Capacity }): ReactNode {
  const { name, slots, inUse, rate, waiting, heldUntil } = capacity
  const state = stateOf(capacity)
  return (
    <Card
      flush
      title={name}
      description={rate && t('rate', { count: rate.count, span: formatDuration(rate.perMs) })}
      actions={<Badge {...LOOKS[state]}>{t(`state.${state}`)}</Badge>}
    >
      <Stack gap="xs" px="md" pb="md">
        <Group justify="space-between" gap="xs">
          <Text size="sm" fw={500}>
            {slots === null ? t('noSlots') : t('inUse', { inUse, count: slots })}
          </Text>
          <Text size="sm" c="dimmed">
            {waiting > 0 ? t('waiting', { count: waiting }) : t('noLine')}
          </Text>
        </Group>
        {slots !== null && <Slots slots={slots} inUse={inUse} />}
        {heldUntil && <Held until={heldUntil} />}
      </Stack>
      {waiting > 0 && <Line name={name} />}
    </Card>
  )
}

/** The sentence above it says the same. */
function Slots({ slots, inUse }: { slots: number; inUse: number }): ReactNode {
  if (slots > MOST_DRAWN) {
    return (
      <Progress aria-hidden size={10} color="var(--accent-fill)" value={(100 * inUse) / slots} />
    )
  }
  return (
    <div className={classes.slots} data-tone="accent" aria-hidden>
      {[...Array(slots).keys()].map((slot) => (
        <span key={slot} data-taken={slot < inUse || undefined} />
      ))}
    </div>
  )
}

function Held({ until }: { until: string }): ReactNode {
  return <Notice tone="warn">{t('held', { when: formatRelative(until, useNow()) })}</Notice>
}
