import type { UseQueryResult } from '@tanstack/react-query'
import { type Paged, type Reply, type Schema, useGet, usePaged } from '../../ui/index.ts'

export type Key = Schema<'Key'>
export type Schedule = Schema<'Schedule'>
export type Worker = Schema<'Worker'>
export type Subscription = Schema<'Subscription'>
export type Delivery = Schema<'Delivery'>
export type Subscriptions = Reply<'get', '/subscriptions'>

export const useKeys = (): Paged<Key> => usePaged('/keys')
export const useSchedules = (): Paged<Schedule> => usePaged('/schedules')
export const useWorkers = (): Paged<Worker> => usePaged('/workers')
export const useSubscriptions = (): UseQueryResult<Subscriptions> => useGet('/subscriptions')

/** Deliveries raise no events. */
export const useDeliveries = (id: string): Paged<Delivery> =>
  usePaged('/subscriptions/{id}/deliveries', { path: { id } }, { pollMs: 3000 })
