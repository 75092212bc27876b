import { type Paged, type Schema, usePaged } from '../../ui/index.ts'

export type Capacity = Schema<'Capacity'>
export type Place = Schema<'PlaceInLine'>

/** Other tenants move a line too, and this tenant's stream says nothing of them. */
const pollMs = 3000

export const useCapacities = (): Paged<Capacity> => usePaged('/capacities', {}, { pollMs })

export const useLine = (name: string): Paged<Place> =>
  usePaged(
    '/capacities/{name}/line',
    { path: { name }, query: { limit: 10 } },
    { pollMs, param: `${name}Cursor` },
  )
