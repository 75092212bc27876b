import { Divider } from '@mantine/core'
import { type ReactNode, useState } from 'react'
import { hoursOf, type Span, spanOfHours } from '../../model/duration.ts'
import type { Dedupe, Definition } from '../../model/types.ts'
import { t as shared } from '../../texts/index.ts'
import { type DedupeMode, modeOf } from '../../words.ts'
import { useBuilder } from '../context.ts'
import { t } from '../texts/index.ts'
import { Conditions } from './conditions.tsx'
import { EventField, SpanField } from './inputs.tsx'
import { Choice, Editable, Findings, Section } from './parts.tsx'

const TWO_WEEKS_HOURS = 336

const RULES: Record<DedupeMode, (hours: number) => Dedupe | undefined> = {
  guest: (hours) => ({ mode: 'window', hours }),
  guestId: (hours) => ({ mode: 'entity', entity: 'guest', hours }),
  reservation: (hours) => ({ mode: 'entity', entity: 'reservation', hours }),
  journey: (hours) => ({ mode: 'window', scope: 'journey', hours }),
  none: () => undefined,
}

export function TriggerForm(): ReactNode {
  const { journey, edit } = useBuilder()
  const { event, filter, dedupe } = journey.trigger
  const set = (fields: Partial<Definition['trigger']>): void =>
    edit((now) => ({ ...now, trigger: { ...now.trigger, ...fields } }), Object.keys(fields).join())
  const hours = dedupe?.hours ?? TWO_WEEKS_HOURS
  // Only hours are stored, and "24 hours" must not turn into "1 day" on the way to 240.
  const [typed, setTyped] = useState<Span>()
  const mode = modeOf(dedupe)
  // Counting by the guest's id does what counting by guest does, so it is shown only where it is set.
  const modes = (Object.keys(RULES) as DedupeMode[]).filter(
    (each) => each !== 'guestId' || mode === each,
  )
  return (
    <Editable>
      <EventField
        at={{ field: 'trigger.event' }}
        value={event}
        onChange={(next) => set({ event: next })}
      />
      <Section title={t('trigger.filter')} about={t('trigger.filterMeans')}>
        <Conditions
          at={{ field: 'trigger.filter' }}
          value={filter}
          onChange={(next) => set({ filter: next.length > 0 ? next : undefined })}
        />
      </Section>
      <Divider />
      <Section title={t('dedupe.title')} about={t('dedupe.means')}>
        <Findings field="trigger.dedupe" errors="all" />
        <Choice
          label={t('dedupe.rule')}
          value={mode}
          options={modes.map((value) => ({
            value,
            label: shared(`dedupe.${value}`),
            description: t(`dedupe.fails.${value}`),
          }))}
          onChange={(next) => set({ dedupe: RULES[next](hours) })}
        />
        {dedupe && (
          <SpanField
            label={t('dedupe.period')}
            value={typed && hoursOf(typed) === hours ? typed : spanOfHours(hours)}
            onChange={(span) => {
              setTyped(span)
              set({ dedupe: { ...dedupe, hours: hoursOf(span) } })
            }}
          />
        )}
      </Section>
    </Editable>
  )
}
