import { Input, SimpleGrid } from '@mantine/core'
import type { ReactNode } from 'react'
import { Card, Notice, oneOf } from '../../../ui/index.ts'
import { spanOf, UNIT_MS } from '../../journeys/model/duration.ts'
import { type Entry, type Pipeline, type Step, useCatalogue } from '../data.ts'
import { CheckField, ChoiceField, NumberField } from '../editor/inputs.tsx'
import { at, type Part } from '../editor/part.ts'
import { Advanced } from '../editor/row.tsx'
import { Rows } from '../editor/rows.tsx'
import { t } from '../texts/index.ts'
import { Settings } from './settings.tsx'

const BUILT_IN = [
  'split',
  'read-text',
  'ocr',
  'classify',
  'extract',
  'thumbnail',
  'llm-classify',
  'llm-extract',
] as const

/** An entry that the installation added has only its own words. */
function wordsOf(name: string, catalogue: Entry[]): { title: string; about?: string } {
  const known = oneOf(BUILT_IN, name)
  if (known) return { title: t(`entry.${known}.name`), about: t(`entry.${known}.about`) }
  const about = catalogue.find((entry) => entry.name === name)?.description ?? undefined
  return { title: name || t('steps.new'), about }
}

export function Steps({ pipeline }: { pipeline: Part<Pipeline> }): ReactNode {
  const catalogue = useCatalogue()
  const isPaid = (step: Step): boolean =>
    catalogue.some(({ name, paid }) => name === step.use && paid)
  return (
    <Card title={t('steps.title')} description={t('steps.about')}>
      <Rows<Step>
        ordered
        list={at(pipeline, 'steps')}
        summary={(step) => ({
          title: wordsOf(step.use, catalogue).title,
          detail: [isPaid(step) && t('steps.paid'), step.optional && t('steps.optional')]
            .filter(Boolean)
            .join(' · '),
        })}
        empty={t('steps.empty')}
        add={t('steps.add')}
        blank={() => ({ use: '' })}
        wrong={t('steps.wrong')}
      >
        {(step, isNew) => <StepForm {...{ step, catalogue, isNew }} />}
      </Rows>
    </Card>
  )
}

function StepForm({
  step,
  catalogue,
  isNew,
}: {
  step: Part<Step>
  catalogue: Entry[]
  isNew: boolean
}): ReactNode {
  const chosen = step.value.use
  const entry = catalogue.find(({ name }) => name === chosen)
  const [optional, retry, timeout] = [at(step, 'optional'), at(step, 'retry'), at(step, 'timeout')]
  const choices = [...new Set([...catalogue.map(({ name }) => name), chosen])]
  return (
    <>
      <ChoiceField
        // One entry's settings mean nothing to another.
        part={{
          ...at(step, 'use'),
          set: (to: string) => step.set({ ...step.value, use: to, with: undefined }),
        }}
        label={t('steps.use')}
        description={wordsOf(chosen, catalogue).about}
        wrong={t(entry ? 'steps.misplaced' : 'steps.choose')}
        autoFocus={isNew}
        data={choices.map((value) => ({
          value,
          label: value ? wordsOf(value, catalogue).title : t('choose'),
        }))}
      />
      {entry?.paid && <Notice tone="warn">{t('steps.paidMeans')}</Notice>}
      {entry && <Settings key={chosen} entry={entry} part={at(step, 'with')} />}
      <Advanced parts={[optional, retry, timeout]}>
        <CheckField
          part={optional}
          label={t('steps.optional')}
          description={t('steps.optionalHelp')}
        />
        <Input.Description>{t('steps.usual')}</Input.Description>
        <SimpleGrid cols={{ base: 1, xs: 2, md: 3 }} verticalSpacing="sm">
          <Seconds part={timeout} label={t('steps.timeout')} />
          <NumberField
            part={at(retry, 'attempts')}
            label={t('steps.attempts')}
            allowDecimal={false}
            wrong={t('between', { min: 1, max: 100 })}
          />
          <Seconds part={at(retry, 'delay')} label={t('steps.delay')} />
          <NumberField
            part={at(retry, 'factor')}
            label={t('steps.factor')}
            wrong={t('between', { min: 1, max: 10 })}
          />
          <Seconds part={at(retry, 'maxDelay')} label={t('steps.maxDelay')} />
        </SimpleGrid>
      </Advanced>
    </>
  )
}

/** A duration, which the API takes as milliseconds or as text such as `5m`. */
function Seconds({ part, label }: { part: Part<Step['timeout']>; label: string }): ReactNode {
  const { value } = part
  const span = typeof value === 'string' ? spanOf(value) : undefined
  const ms = span ? span.amount * UNIT_MS[span.unit] : (value as number | undefined)
  return (
    <NumberField
      part={{ ...part, value: ms }}
      scale={0.001}
      label={label}
      wrong={t('steps.secondsWrong')}
    />
  )
}
