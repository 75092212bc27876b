import type { UseQueryResult } from '@tanstack/react-query'
import { type Api, locale, type Reply, type Schema, useGet, WHOLE } from '../../ui/index.ts'

export type Property = Schema<'Property'>
export type Settings = Omit<Property, 'id'>

export const useProperties = (): UseQueryResult<Reply<'get', '/properties'>> =>
  useGet('/properties', { query: WHOLE })

export const useProperty = (id: string): UseQueryResult<Property> =>
  useGet('/properties/{id}', { path: { id } })

export const inOrder = <Each>(items: Each[], nameOf: (item: Each) => string): Each[] =>
  items.toSorted((a, b) => nameOf(a).localeCompare(nameOf(b), locale(), { numeric: true }))

/** By name, and none until they have been read. */
export const useHotels = (): Property[] =>
  inOrder(useProperties().data?.items ?? [], ({ name }) => name)

export const useHotelOptions = (): { value: string; label: string }[] =>
  useHotels().map(({ id, name }) => ({ value: id, label: name }))

export function useHotelName(): (id: string) => string {
  const names = new Map(useProperties().data?.items.map(({ id, name }) => [id, name]))
  return (id) => names.get(id) ?? id
}

export const saveProperty = (api: Api, id: string, body: Settings): Promise<Property> =>
  api.put('/properties/{id}', { path: { id }, body })
