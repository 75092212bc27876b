import { Text } from '@mantine/core'
import { type ReactNode, useState } from 'react'
import { ActionDialog, Loaded, Notice, TextLink, useGo } from '../../../ui/index.ts'
import { useHotels } from '../../properties/data.ts'
import { type Summary, useJourneys } from '../data.ts'
import { t } from '../texts/index.ts'
import { HotelChoice } from './hotel-choice.tsx'

export function CloneDialog({
  journey,
  onClose,
}: {
  journey: Summary
  onClose: () => void
}): ReactNode {
  const go = useGo()
  const [chosen, setChosen] = useState<string[]>([])
  const family = useJourneys({ family: journey.family })
  const free = useHotels().filter(
    ({ id }) => !family.data?.items.some(({ property }) => property === id),
  )
  return (
    <ActionDialog
      title={t('clone.title', { name: journey.name })}
      submit={t('clone.submit', { count: chosen.length })}
      disabled={chosen.length === 0}
      act={(api) =>
        api.post('/journeys/{id}/clone', { path: { id: journey.id }, body: { properties: chosen } })
      }
      done={t('clone.done', { count: chosen.length })}
      onDone={() => go(['journeys', journey.id, 'group'])}
      onClose={onClose}
    >
      <Text size="sm">{t('clone.means')}</Text>
      <Loaded query={family}>
        {() =>
          free.length > 0 ? (
            <HotelChoice label={t('hotels')} options={free} chosen={chosen} onChange={setChosen} />
          ) : (
            <Notice>
              {t('clone.everywhere')}{' '}
              <TextLink to="properties" search={{ new: '1' }} underline="always">
                {t('next.hotel.go')}
              </TextLink>
            </Notice>
          )
        }
      </Loaded>
    </ActionDialog>
  )
}
