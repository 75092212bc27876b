import { Select, type SelectProps } from '@mantine/core'
import type { ReactNode } from 'react'
import { useFilters } from '../../ui/index.ts'
import { useHotels } from './data.ts'
import { t } from './texts/index.ts'

/** Sets the page's `property` filter. */
export function HotelFilter(size: Pick<SelectProps, 'flex' | 'maw'>): ReactNode {
  const [{ property }, setFilters] = useFilters()
  const hotels = useHotels().map(({ id, name }) => ({ value: id, label: name }))
  return (
    <Select
      {...size}
      aria-label={t('hotel')}
      data={[{ value: '', label: t('allHotels') }, ...hotels]}
      value={property ?? ''}
      onChange={(chosen) => setFilters({ property: chosen ?? '' })}
    />
  )
}
