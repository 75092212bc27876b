import { Button, Divider, NativeSelect, SimpleGrid, Text, TextInput } from '@mantine/core'
import { type ReactNode, useState } from 'react'
import { Temporal } from 'temporal-polyfill'
import { fieldError, Loaded } from '../../../../ui/index.ts'
import { allSteps, pathsOf } from '../../model/tree.ts'
import { fieldLabel, pathLabel, stepLabel } from '../../words.ts'
import { useBuilder } from '../context.ts'
import { useAnswer } from '../data.ts'
import { Section } from '../forms/parts.tsx'
import { ValueField } from '../forms/value-field.tsx'
import { type Answers, decidingFields, sampleOf, usualAnswers } from '../model/sample.ts'
import { t } from '../texts/index.ts'
import { Simulation } from './simulation.tsx'

/** How many of the usual answers are asked for before "More details". */
const MAIN_FIELDS = 5

const instantOf = (local: string, timeZone: string): string | undefined =>
  /^\d{4}-/.test(local)
    ? Temporal.PlainDateTime.from(local).toZonedDateTime(timeZone).toInstant().toString()
    : undefined

export function SimulatePanel(): ReactNode {
  const { id, journey, property } = useBuilder()
  const [usual] = useState(() => usualAnswers(journey.trigger.event, property.language, new Date()))
  const [given, setGiven] = useState<Answers>({})
  const [paths, setPaths] = useState<Record<string, string>>({})
  const [at, setAt] = useState('')
  const [showsAll, setShowsAll] = useState(false)
  const answers = { ...usual, ...given }
  const asked = Object.keys(usual).slice(0, showsAll ? undefined : MAIN_FIELDS)
  const chances = allSteps(journey.steps).filter(
    ({ type }) => type === 'split' || type === 'waitForEvent',
  )
  const sample = { ...sampleOf(answers), at: instantOf(at, property.timeZone), paths }
  const { query } = useAnswer('/journeys/{id}/simulate', id, { journey, ...sample })
  return (
    <>
      <Text size="sm" c="dimmed">
        {t('simulate.means')}
      </Text>
      <SimpleGrid cols={2} spacing="xs" style={{ alignItems: 'end' }}>
        {[...new Set([...asked, ...decidingFields(journey)])].map((field) => (
          <ValueField
            key={field}
            field={field}
            label={fieldLabel(field)}
            value={answers[field]}
            error={fieldError(query.error, field)}
            onChange={(value) => setGiven({ ...given, [field]: value })}
          />
        ))}
        {chances.map((step) => (
          <NativeSelect
            key={step.id}
            label={stepLabel(step)}
            data={pathsOf(step).map(({ key }) => ({ value: key, label: pathLabel(step, key) }))}
            value={paths[step.id] ?? (step.type === 'split' ? '0' : 'onTimeout')}
            onChange={({ target }) => setPaths({ ...paths, [step.id]: target.value })}
          />
        ))}
        {!showsAll && (
          <Button variant="subtle" c="var(--accent)" onClick={() => setShowsAll(true)}>
            {t('simulate.more')}
          </Button>
        )}
      </SimpleGrid>
      {showsAll && (
        <TextInput
          type="datetime-local"
          label={t('simulate.at')}
          description={t('simulate.atMeans')}
          value={at}
          error={fieldError(query.error, 'at')}
          onChange={({ target }) => setAt(target.value)}
        />
      )}
      <Divider />
      <Section
        title={t('simulate.result')}
        about={t('simulate.zone', { timeZone: property.timeZone })}
      >
        <Loaded query={query}>{(simulation) => <Simulation simulation={simulation} />}</Loaded>
      </Section>
    </>
  )
}
