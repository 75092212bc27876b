import type { Module } from '../module.ts'
import { deleteStale } from '../sweeping.ts'
import { delivererOf } from './deliver.ts'
import { deliveryRoutes } from './delivery-routes.ts'
import { dispatch } from './dispatch.ts'
import { ENGINE_EVENTS } from './event.ts'
import { hubOf } from './hub.ts'
import { streamRoute } from './stream-route.ts'
import { subscriptionRoutes } from './subscription-routes.ts'

export { raise } from './event.ts'

/** Subscriptions and streams. Their tables come with the server's own. */
export const events: Module = {
  name: 'events',
  events: ENGINE_EVENTS,
  routes: [...subscriptionRoutes, ...deliveryRoutes, streamRoute],
  chores: [
    // Those that still wait go too, or a receiver that is never mended would fill the disk.
    deleteStale(
      'deliveries',
      `created_at <= certeza.now() - interval '14 days' AND status <> 'sending'`,
    ),
    deleteStale('stream_listeners', 'expires_at <= statement_timestamp()'),
    deleteStale('stream_inbox', 'process NOT IN (SELECT process FROM certeza.stream_listeners)'),
  ],
  open(host) {
    const { workflow, effects } = delivererOf(host)
    const dispatching = dispatch(host)
    return {
      workflows: [workflow],
      effects,
      async close() {
        await Promise.all([dispatching, hubOf(host).close()])
      },
    }
  },
}
