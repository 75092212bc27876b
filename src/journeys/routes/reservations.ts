import { z } from 'zod'
import { READERS } from '../../server/access/roles.ts'
import { type Route, route } from '../../server/route.ts'
import { Name, PageQuery, pageOf } from '../../server/schemas/common.ts'
import { Conditions, pageLimit, toPage } from '../../store/page.ts'
import { stayKey } from '../events/guestbook.ts'
import { canonicalStatus } from '../model/index.ts'
import { Reservation } from '../schemas/guests.ts'
import { findReservations } from '../store/guests.ts'

export const reservationRoutes: Route[] = [
  route({
    id: 'listReservations',
    method: 'get',
    path: '/reservations',
    summary: 'List reservations, by property and id',
    roles: READERS,
    query: PageQuery.extend({
      property: Name.optional(),
      id: Name.optional().meta({ description: 'Unique within a property' }),
      guest: Name.optional(),
      status: Name.optional(),
      arrivalFrom: z.iso.date().optional(),
      arrivalTo: z.iso.date().optional(),
    }),
    response: pageOf(Reservation),
    async handle({ database, tenant, query }) {
      const where = new Conditions()
        .add('tenant = ?', tenant)
        .add('property = ?', query.property)
        .add('id = ?', query.id)
        .add('guest = ?', query.guest)
        .add(`data->>'status' = ?`, query.status && canonicalStatus(query.status))
        .add(`data->>'arrival' >= ?`, query.arrivalFrom)
        .add(`data->>'arrival' <= ?`, query.arrivalTo)
        .add(
          `(property, id) > (split_part(?, ' ', 1), substr(?, strpos(?, ' ') + 1))`,
          query.cursor,
        )
      const limit = pageLimit(query)
      return toPage(await findReservations(database, where, limit + 1), limit, ({ property, id }) =>
        stayKey(property, id),
      )
    },
  }),
]
