import { Text } from '@mantine/core'
import { type ReactNode, useState } from 'react'
import { ActionDialog, type Api, Notice, type Problem, TextLink } from '../../../ui/index.ts'
import { useHotelName } from '../../properties/data.ts'
import { type Clone, isUnpublished } from '../data.ts'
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
