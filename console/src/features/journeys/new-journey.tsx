import { Group, Radio, Select, Stack, Text, TextInput } from '@mantine/core'
import { type ReactNode, useState } from 'react'
import {
  ActionDialog,
  type Api,
  fieldError,
  Loaded,
  Problem,
  SearchSelect,
  useGet,
  useGo,
  useMaking,
} from '../../ui/index.ts'
import type { Property } from '../properties/data.ts'
import { languageName } from '../properties/places.ts'
import { newJourneyId } from './data.ts'
import classes from './journeys.module.css'
import type { Definition } from './model/types.ts'
import { t } from './texts/index.ts'

interface NewJourneyProps {
  hotels: Property[]
  first: Property
  onClose: () => void
}

export function NewJourney({ hotels, first, onClose }: NewJourneyProps): ReactNode {
  const go = useGo()
  const [hotel, setHotel] = useState(first)
  const [chosenLanguage, setLanguage] = useState<string | null>(null)
  const [starter, setStarter] = useState('welcome')
  const [typedName, setName] = useState<string>()
  const language = chosenLanguage ?? (/^es\b/.test(hotel.language) ? 'es' : 'en')
  // They differ by hotel in nothing but its id, so the list stays up while the hotel changes.
  const starters = useGet(
    '/properties/{id}/starters',
    { path: { id: first.id }, query: { language } },
    { pollMs: false },
  )
  const blank: Definition = {
    name: '',
    property: hotel.id,
    trigger: { event: 'guest.checked_in', dedupe: { mode: 'window', hours: 336 } },
    steps: [],
  }
  const start = starters.data?.items.find(({ id }) => id === starter)?.journey ?? blank
  const draft = { ...start, property: hotel.id, name: typedName ?? start.name }
  const { make, lostId } = useMaking(draft)
  const save = (api: Api, id: string): Promise<{ id: string }> =>
    api
      .put('/journeys/{id}', { path: { id }, body: { ...draft, revision: 0 } })
      .catch((error: unknown) => {
        // The request whose answer was lost has made it.
        if (id === lostId && error instanceof Problem && error.status === 409) return { id }
        throw error
      })
  return (
    <ActionDialog
      size={620}
      title={t('new.open')}
      submit={t('new.submit')}
      disabled={!starters.data || starters.isPlaceholderData}
      act={(api) =>
        make(
          () => newJourneyId(api, draft),
          (id) => save(api, id),
        )
      }
      staysOpen
      onDone={({ id }) => go(['journeys', id])}
      onClose={onClose}
    >
      {(error) => (
        <>
          <Group gap="sm" align="flex-end">
            <SearchSelect
              flex="2 1 14rem"
              label={t('hotel')}
              description={t('new.hotelHelp')}
              data={hotels.map(({ id, name }) => ({ value: id, label: name }))}
              value={hotel.id}
              onChange={(chosen) => setHotel(hotels.find(({ id }) => id === chosen) ?? hotel)}
            />
            {starter !== 'blank' && (
              <Select
                flex="1 1 9rem"
                label={t('new.language')}
                data={['es', 'en'].map((value) => ({ value, label: languageName(value) }))}
                value={language}
                onChange={setLanguage}
              />
            )}
          </Group>
          <Loaded query={starters}>
            {({ items }) => (
              <Radio.Group label={t('new.start')} value={starter} onChange={setStarter}>
                <Stack gap={6} mt={4}>
                  {items.map(({ id, journey, description }) => (
                    <Start key={id} id={id} name={journey.name} about={description} />
                  ))}
                  <Start id="blank" name={t('new.blank')} about={t('new.blankAbout')} />
                </Stack>
              </Radio.Group>
            )}
          </Loaded>
          <TextInput
            required
            maxLength={200}
            label={t('new.name')}
            description={t('new.nameHelp')}
            value={draft.name}
            onChange={({ target }) => setName(target.value)}
            error={fieldError(error, 'name')}
          />
        </>
      )}
    </ActionDialog>
  )
}

function Start({ id, name, about }: { id: string; name: string; about: string }): ReactNode {
  return (
    <Radio
      value={id}
      className={classes.start}
      label={
        <>
          <Text span inherit fw={500} display="block">
            {name}
          </Text>
          <Text span size="xs" c="dimmed" display="block">
            {about}
          </Text>
        </>
      }
    />
  )
}
