import { formatDate, type Schema } from '../../ui/index.ts'
import { useProperties } from '../properties/data.ts'

export type Import = Schema<'Import'>
export type Preview = Schema<'ImportPreview'>
export type Settings = Schema<'ImportSettings'>
export type Field = Schema<'ReservationField'>

/** What each part of a draft's form is given. */
export interface Editing {
  preview: Preview
  settings: Settings
  change: (changes: Partial<Settings>) => void
}

export interface Hotels {
  options: { value: string; label: string }[]
  nameOf: (id: string) => string
  none: boolean
}

export function useHotels(): Hotels {
  const items = useProperties().data?.items
  return {
    options: (items ?? []).map(({ id, name }) => ({ value: id, label: name })),
    nameOf: (id) => items?.find((each) => each.id === id)?.name ?? id,
    none: items?.length === 0,
  }
}

/** A date at a hotel, which the reader's time zone must not move. */
export const formatDay = (date: string, dateStyle: 'medium' | 'long' = 'medium'): string =>
  formatDate(date, { dateStyle, timeZone: 'UTC' })
