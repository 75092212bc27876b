import type { Module } from '../module.ts'
import { delivererOf } from './deliver.ts'
import { deliveryRoutes } from './delivery-routes.ts'
import { dispatch } from './dispatch.ts'
import { ENGINE_EVENTS } from './event.ts'
import { hubOf } from './hub.ts'
import { streamRoute } from './stream-route.ts'
import { subscriptionRoutes } from './subscription-routes.ts'
import { tidy } from './tidy.ts'

export { raise } from './event.ts'

/** Subscriptions and streams. Their tables come with the server's own. */
export const events: Module = {
  name: 'events',
  events: ENGINE_EVENTS,
  routes: [...subscriptionRoutes, ...deliveryRoutes, streamRoute],
  open(host) {
    const { workflow, effects } = delivererOf(host)
    const working = [dispatch(host), tidy(host)]
    return {
      workflows: [workflow],
      effects,
      async close() {
        await Promise.all([...working, hubOf(host).close()])
      },
    }
  },
}
