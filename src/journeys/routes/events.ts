import { z } from 'zod'
import { SENDERS } from '../../server/access/roles.ts'
import { type Route, route } from '../../server/route.ts'
import { submitEvents } from '../events/intake.ts'
import { MOST_EVENTS, recordEvents } from '../events/record.ts'
import { eventSchema } from '../model/index.ts'
import { Recorded } from '../schemas/events.ts'

export const eventRoutes: Route[] = [
  route({
    id: 'sendEvents',
    method: 'post',
    path: '/events',
    summary: 'Record one event or many, and enroll guests for them',
    description: 'All are recorded, in the order given, or none is.',
    roles: SENDERS,
    body: z.union([eventSchema, z.array(eventSchema).max(MOST_EVENTS)]),
    status: 202,
    response: z.object({ items: z.array(Recorded) }),
    transaction: 'if keyed',
    async handle({ host, client, database, tenant, body }) {
      const events = [body].flat()
      const isKeyed = database !== host.database
      return {
        items: await (isKeyed
          ? recordEvents({ client, database }, tenant, events)
          : submitEvents(host, tenant, events)),
      }
    },
  }),
]
