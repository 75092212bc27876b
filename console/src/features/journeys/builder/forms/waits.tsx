import { Group, NativeSelect, TextInput } from '@mantine/core'
import { type ReactNode, useState } from 'react'
import { durationOf, spanOf } from '../../model/duration.ts'
import { LIMITS, type StepOf } from '../../model/types.ts'
import { t as shared } from '../../texts/index.ts'
import { useBuilder } from '../context.ts'
import { t } from '../texts/index.ts'
import { Conditions } from './conditions.tsx'
import { EventField, NumberField, SpanField } from './inputs.tsx'
import { Choice, Editable, Findings, type FormProps, Hint, Section } from './parts.tsx'

type Until = NonNullable<StepOf<'wait'>['until']>

const FIRST_UNTIL: Until = { date: 'reservation.departure', days: -1, time: '10:00' }

function UntilFields(props: { until: Until; onChange: (until: Until) => void }): ReactNode {
  const { until, onChange } = props
  const { days = 0 } = until
  const { timeZone } = useBuilder().property
  const [isCleared, setCleared] = useState(false)
  return (
    <>
      <NativeSelect
        label={t('wait.date')}
        data={[
          { value: 'reservation.arrival', label: shared('field.reservation_arrival') },
          { value: 'reservation.departure', label: shared('field.reservation_departure') },
        ]}
        value={until.date}
        onChange={({ target }) => onChange({ ...until, date: target.value as Until['date'] })}
      />
      <Group gap="xs" align="flex-start" grow>
        <NativeSelect
          label={t('wait.when')}
          data={[
            { value: '-1', label: t('wait.before') },
            { value: '0', label: t('wait.sameDay') },
            { value: '1', label: t('wait.after') },
          ]}
          value={String(Math.sign(days))}
          onChange={({ target }) =>
            onChange({ ...until, days: Number(target.value) * (Math.abs(days) || 1) })
          }
        />
        {days !== 0 && (
          <NumberField
            label={t('wait.days')}
            min={1}
            max={LIMITS.days}
            value={Math.abs(days)}
            onChange={(count) => onChange({ ...until, days: Math.sign(days) * count })}
          />
        )}
      </Group>
      <TextInput
        type="time"
        label={t('wait.time')}
        description={t('wait.timeMeans', { timeZone })}
        value={isCleared ? '' : until.time}
        onChange={({ target: { value } }) => {
          setCleared(value === '')
          if (value) onChange({ ...until, time: value })
        }}
        onBlur={() => setCleared(false)}
      />
    </>
  )
}

export function WaitForm({ step, set }: FormProps<StepOf<'wait'>>): ReactNode {
  const { until } = step
  return (
    <Editable>
      <Choice
        label={t('wait.kind')}
        value={until ? 'until' : 'for'}
        options={[
          { value: 'for', label: t('wait.for') },
          { value: 'until', label: t('wait.until'), description: t('wait.untilMeans') },
        ]}
        onChange={(kind) =>
          set({
            for: kind === 'for' ? '1d' : undefined,
            until: kind === 'until' ? FIRST_UNTIL : undefined,
            ifPast: undefined,
          })
        }
      />
      {until ? (
        <>
          <UntilFields until={until} onChange={(next) => set({ until: next, for: undefined })} />
          <Findings stepId={step.id} field="until" errors="all" />
          <Choice
            label={t('wait.ifPast')}
            value={step.ifPast ?? 'continue'}
            options={(['continue', 'skip'] as const).map((value) => ({
              value,
              label: t(`wait.${value}`),
            }))}
            onChange={(ifPast) => set({ ifPast: ifPast === 'skip' ? ifPast : undefined })}
          />
        </>
      ) : (
        <SpanField
          label={t('wait.length')}
          value={spanOf(step.for ?? '0m')}
          onChange={(span) => set({ for: durationOf(span) })}
        />
      )}
      <Findings stepId={step.id} field="for" errors="all" />
      <Findings stepId={step.id} field="type" errors="all" />
    </Editable>
  )
}

export function WaitForEventForm({ step, set }: FormProps<StepOf<'waitForEvent'>>): ReactNode {
  return (
    <Editable>
      <Hint>{t('waitForEvent.means')}</Hint>
      <EventField
        at={{ stepId: step.id, field: 'event' }}
        value={step.event}
        onChange={(event) => set({ event })}
      />
      <SpanField
        label={t('waitForEvent.timeout')}
        value={spanOf(step.timeout)}
        onChange={(span) => set({ timeout: durationOf(span) })}
      />
      <Section title={t('trigger.filter')} about={t('waitForEvent.filterMeans')}>
        <Conditions
          at={{ stepId: step.id, field: 'filter' }}
          value={step.filter}
          onChange={(filter) => set({ filter: filter.length > 0 ? filter : undefined })}
        />
      </Section>
    </Editable>
  )
}
