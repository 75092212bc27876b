import { z } from 'zod'
import { recordEvents } from '../../../journeys/events/record.ts'
import { Recorded } from '../../../journeys/schemas/events.ts'
import { OPERATORS, READERS } from '../../../server/access/roles.ts'
import { Problem } from '../../../server/http/problem.ts'
import { type Route, route } from '../../../server/route.ts'
import { Name, PageQuery, pageOf, Time } from '../../../server/schemas/common.ts'
import { pageLimit, toPage } from '../../../store/page.ts'
import type { Mailbox } from './mailbox.ts'
import { sampleEvent } from './samples.ts'

const Mail = z
  .object({ id: z.string(), from: z.string(), to: z.string(), subject: z.string(), at: Time })
  .meta({ id: 'DemoMail' })

export function hotelRoutes(group: { mailbox: Mailbox; nextGuest(): number }): Route[] {
  return [
    route({
      id: 'listDemoMail',
      internal: true,
      method: 'get',
      path: '/demo/mail',
      summary: "List what the demo's mail server has received, newest first",
      roles: READERS,
      query: PageQuery,
      response: pageOf(Mail),
      async handle({ query }) {
        const before = Number(query.cursor ?? Infinity)
        const older = group.mailbox.mails.filter(({ id }) => Number(id) < before)
        const listed = older.map(({ text, html, ...mail }) => mail)
        return toPage(listed, pageLimit(query), ({ id }) => id)
      },
    }),
    route({
      id: 'getDemoMail',
      internal: true,
      method: 'get',
      path: '/demo/mail/{id}',
      summary: 'Read a mail',
      roles: READERS,
      response: Mail.extend({ text: z.string(), html: z.string() }),
      async handle({ params }) {
        const mail = group.mailbox.mails.find(({ id }) => id === params.id)
        if (!mail) throw new Problem('not_found', 'The mailbox has no such mail.')
        return mail
      },
    }),
    route({
      id: 'sendDemoEvent',
      internal: true,
      method: 'post',
      path: '/demo/events',
      summary: 'Record an event about a new sample guest',
      roles: OPERATORS,
      body: z.strictObject({
        type: z.enum(['reservation.created', 'guest.checked_in']),
        property: Name,
      }),
      response: z.object({ items: z.array(Recorded) }),
      async handle({ client, database, tenant, body }) {
        const event = sampleEvent(body.type, body.property, group.nextGuest())
        return { items: await recordEvents({ client, database }, tenant, [event]) }
      },
    }),
  ]
}
