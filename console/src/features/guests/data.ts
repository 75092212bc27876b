import type { UseQueryResult } from '@tanstack/react-query'
import { type Paged, type Query, type Schema, useGet, usePaged } from '../../ui/index.ts'

export type Guest = Schema<'Guest'>
export type GuestFile = Schema<'GuestFile'>

export const useGuests = (query: Query<'get', '/guests'>): Paged<Guest> =>
  usePaged('/guests', { query })

export const useGuest = (id: string): UseQueryResult<GuestFile> =>
  useGet('/guests/{id}', { path: { id } })

export const nameOf = ({ firstName, lastName, email, id }: Guest): string =>
  [firstName, lastName].filter(Boolean).join(' ') || email || id

/** Marketing needs a yes. Messages about the stay go unless there is a no. */
export const accepts = ({ consent }: Guest, kind: 'marketing' | 'transactional'): boolean =>
  consent?.[kind] ?? kind === 'transactional'
