import { Text } from '@mantine/core'
import { useQueries } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import { createApi } from '../../../api/client.ts'
import {
  ActionDialog,
  type Api,
  Notice,
  type Problem,
  TextLink,
  useTenant,
} from '../../../ui/index.ts'
import { useHotelName } from '../../properties/data.ts'
import { type Clone, isUnpublished, useJourneys } from '../data.ts'
import { t } from '../texts/index.ts'
import { HotelChoice } from './hotel-choice.tsx'

export const DEEDS = ['publish', 'pause', 'resume'] as const
export type Deed = (typeof DEEDS)[number]

export const fitFor = (deed: Deed, clones: Clone[]): Clone[] =>
  clones.filter((clone) =>
    deed === 'publish'
      ? isUnpublished(clone)
      : clone.state === (deed === 'pause' ? 'live' : 'paused'),
  )

async function perform(api: Api, deed: Deed, journeys: string[]): Promise<void> {
  if (deed === 'publish') await api.post('/journeys/publish', { body: { journeys } })
  else for (const id of journeys) await api.post(`/journeys/{id}/${deed}`, { path: { id } })
}

/** By clone, the name of a journey that its hotel already has and that it would repeat. */
function useOverlaps(clones: Clone[]): Map<string, unknown> {
  const tenant = useTenant()
  const published = useJourneys().data?.items.filter(({ state }) => state !== 'draft') ?? []
  const suspects = clones.filter(({ id, property, event }) =>
    published.some(
      (other) => other.id !== id && other.property === property && other.event === event,
    ),
  )
  const checks = useQueries({
    queries: suspects.map(({ id }) => ({
      queryKey: ['overlap', tenant, id],
      queryFn: () => createApi(tenant).post('/journeys/{id}/check', { path: { id }, body: {} }),
      gcTime: 0,
    })),
  })
  return new Map(
    suspects.map(({ id }, place) => [
      id,
      checks[place]?.data?.warnings.find(({ code }) => code === 'overlapping_journey')?.params.name,
    ]),
  )
}

/** Does one thing to the chosen clones. */
export function TogetherDialog({
  deed,
  clones,
  onClose,
}: {
  deed: Deed
  clones: Clone[]
  onClose: () => void
}): ReactNode {
  const hotelName = useHotelName()
  const fit = fitFor(deed, clones)
  const [ticked, setTicked] = useState(deed === 'publish' ? undefined : ([] as string[]))
  const chosen = fit.map(({ id }) => id).filter((id) => ticked?.includes(id) ?? true)
  const count = chosen.length
  const overlaps = useOverlaps(deed === 'publish' ? fit : [])
  const repeating = fit.filter(({ id }) => chosen.includes(id) && overlaps.get(id))
  const options = fit.map(({ id, property, state }) => ({
    id,
    name: hotelName(property),
    note: deed === 'publish' && state === 'paused' ? t('together.staysPaused') : undefined,
  }))
  return (
    <ActionDialog
      title={t(`together.${deed}.open`)}
      submit={t(`together.${deed}.submit`, { count })}
      disabled={count === 0}
      act={(api) => perform(api, deed, chosen)}
      done={t(`together.${deed}.done`, { count })}
      explain={({ errors }) => {
        const faulty = fit.find(({ id }) => id === errors[0]?.params?.journey)
        return faulty && <Unpublishable clone={faulty} errors={errors} />
      }}
      onClose={onClose}
    >
      <Text size="sm">{t(deed === 'publish' ? 'together.publish.means' : `${deed}.means`)}</Text>
      <HotelChoice label={t('hotels')} options={options} chosen={chosen} onChange={setTicked} />
      {repeating.map(({ id, property }) => (
        <Notice key={id} tone="warn" role="status">
          {t('together.overlaps', { hotel: hotelName(property), name: String(overlaps.get(id)) })}
        </Notice>
      ))}
    </ActionDialog>
  )
}

function Unpublishable({ clone, errors }: { clone: Clone; errors: Problem['errors'] }): ReactNode {
  const hotel = useHotelName()(clone.property)
  // The usual fault of a clone, and one that is not mended in the builder.
  const variable = errors.find(({ code }) => code === 'missing_property_variable')?.params?.name
  return (
    <Notice tone="bad" role="alert" title={t('together.refused')}>
      {t(variable ? 'together.lacksVariable' : 'together.hasErrors', {
        hotel,
        name: String(variable),
      })}{' '}
      <TextLink
        to={variable ? ['properties', clone.property] : ['journeys', clone.id]}
        underline="always"
      >
        {t(variable ? 'together.openHotel' : 'openBuilder')}
      </TextLink>
    </Notice>
  )
}
