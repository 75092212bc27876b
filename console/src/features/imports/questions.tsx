import { NativeSelect, Radio, SimpleGrid, Stack } from '@mantine/core'
import type { ReactNode } from 'react'
import { Card, formatDay } from '../../ui/index.ts'
import { STATUSES, worded } from '../journeys/words.ts'
import { useHotelOptions } from '../properties/data.ts'
import type { Editing, Preview } from './data.ts'
import { t } from './texts/index.ts'

const MOST_WORDS = 30

/** A select for each word of the file that was not recognised. */
function Words<Meaning extends string>(props: {
  words: Preview['statuses']
  taught: Record<string, Meaning>
  options: { value: string; label: string }[]
  onChange: (taught: Record<string, Meaning>) => void
}): ReactNode {
  const { words, taught, options, onChange } = props
  function teach(word: string, meaning: string): void {
    const others = Object.entries(taught).filter(([each]) => each !== word)
    onChange(Object.fromEntries(meaning ? [...others, [word, meaning as Meaning]] : others))
  }
  return (
    <SimpleGrid cols={{ base: 1, xs: 2, md: 4 }}>
      {words.slice(0, MOST_WORDS).map(({ text, means }) => (
        <NativeSelect
          key={text}
          label={t('quoted', { text })}
          data={[{ value: '', label: t('skipRows') }, ...options]}
          value={Object.hasOwn(taught, text) ? taught[text] : (means ?? '')}
          onChange={({ target }) => teach(text, target.value)}
        />
      ))}
    </SimpleGrid>
  )
}

const unclear = (words: Preview['statuses'], taught: object): Preview['statuses'] =>
  words.filter(({ text, means }) => means === null || Object.hasOwn(taught, text))

export function HotelQuestion({ preview, settings, change }: Editing): ReactNode {
  const options = useHotelOptions()
  if (settings.columns.property === undefined) {
    return (
      <Card title={t('hotel.title')}>
        <NativeSelect
          maw="22rem"
          aria-label={t('hotel.title')}
          data={[{ value: '', label: t('hotel.choose') }, ...options]}
          value={settings.property ?? ''}
          onChange={({ target }) => change({ property: target.value || null })}
        />
      </Card>
    )
  }
  const words = unclear(preview.properties, settings.properties)
  if (words.length === 0) return null
  return (
    <Card title={t('hotel.words')} description={t('remembered')}>
      <Words
        words={words}
        taught={settings.properties}
        options={options}
        onChange={(properties) => change({ properties })}
      />
    </Card>
  )
}

export function StatusQuestion({ preview, settings, change }: Editing): ReactNode {
  const words = unclear(preview.statuses, settings.statuses)
  if (words.length === 0) return null
  const options = STATUSES.map((value) => ({ value, label: worded('stay', value) }))
  return (
    <Card title={t('statusWords')} description={t('remembered')}>
      <Words
        words={words}
        taught={settings.statuses}
        options={options}
        onChange={(statuses) => change({ statuses })}
      />
    </Card>
  )
}

export function DateQuestion({ preview, settings, change }: Editing): ReactNode {
  // An answer about other columns may contradict these, and must stay open to change.
  const wrong = preview.missing.find(({ code }) => code === 'wrong_date_order')
  const examples = preview.dateQuestion?.examples ?? wrong?.examples
  if (!examples) return null
  const under = (order: 'dmy' | 'mdy'): ReactNode =>
    examples.map(({ line, text, [order]: date }, place) => (
      <span key={place} style={{ display: 'block' }}>
        {date
          ? t('dates.is', { text, date: formatDay(date, 'long') })
          : t('dates.isNot', { text, line: String(line) })}
      </span>
    ))
  return (
    <Card
      title={t('dates.title')}
      description={!wrong && t(preview.dateQuestion?.mixed ? 'dates.mixed' : 'dates.either')}
    >
      <Radio.Group
        aria-label={t('dates.title')}
        value={settings.dateOrder}
        onChange={(order) => change({ dateOrder: order as 'dmy' | 'mdy' })}
      >
        <Stack gap="sm">
          <Radio value="dmy" label={t('dates.dmy')} description={under('dmy')} />
          <Radio value="mdy" label={t('dates.mdy')} description={under('mdy')} />
        </Stack>
      </Radio.Group>
    </Card>
  )
}
