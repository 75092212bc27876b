import { ADMINS, OPERATORS, READERS } from '../../server/access/roles.ts'
import { type Route, route } from '../../server/route.ts'
import { Name, PageQuery, pageOf, text } from '../../server/schemas/common.ts'
import { Conditions, pageLimit, toPage } from '../../store/page.ts'
import { searchable } from '../events/merge.ts'
import { Consent, Guest, GuestFile } from '../schemas/guests.ts'
import { eraseGuest, readGuestFile } from '../store/guest-file.ts'
import { findGuests, type ShownGuest, setConsent } from '../store/guests.ts'
import { lockTenant } from '../store/lock.ts'

const MOST_SHOWN = 200

export const guestRoutes: Route[] = [
  route({
    id: 'listGuests',
    method: 'get',
    path: '/guests',
    summary: 'List or search guests, by id',
    roles: READERS,
    query: PageQuery.extend({
      search: text(200)
        .optional()
        .meta({ description: 'Parts of a name, address, phone or id. Accents do not matter' }),
      property: Name.optional().meta({ description: 'Those with a reservation there' }),
    }),
    response: pageOf(Guest),
    async handle({ database, tenant, query }) {
      const where = new Conditions()
        .add('tenant = ?', tenant)
        .add('id > ?', query.cursor)
        .add(
          'EXISTS (SELECT FROM certeza.reservations WHERE guest = g.id AND tenant = g.tenant AND property = ?)',
          query.property,
        )
      for (const word of searchable(query.search ?? '').match(/\S+/g) ?? [])
        where.add('strpos(search, ?) > 0', word)
      const limit = pageLimit(query)
      return toPage(await findGuests(database, where, limit + 1), limit, ({ id }) => id)
    },
  }),
  route({
    id: 'getGuest',
    method: 'get',
    path: '/guests/{id}',
    summary: `Read a guest, with up to ${MOST_SHOWN} of their reservations, enrollments and events as a timeline`,
    roles: READERS,
    response: GuestFile,
    handle: (request) => readGuestFile(request, request.tenant, request.params.id, MOST_SHOWN),
  }),
  route({
    id: 'exportGuest',
    method: 'get',
    path: '/guests/{id}/export',
    summary: 'Read everything that is kept about a guest',
    roles: OPERATORS,
    response: GuestFile,
    handle: (request) => readGuestFile(request, request.tenant, request.params.id, 'ALL'),
  }),
  route({
    id: 'setGuestConsent',
    method: 'put',
    path: '/guests/{id}/consent',
    summary: 'Record what a guest agrees to. Only this undoes an unsubscription',
    roles: OPERATORS,
    body: Consent,
    response: Guest,
    async handle({ database, tenant, params: { id }, body }) {
      await lockTenant(database, tenant)
      await setConsent(database, tenant, id, body)
      const [guest] = await findGuests(
        database,
        new Conditions().add('tenant = ?', tenant).add('id = ?', id),
        1,
      )
      return guest as ShownGuest
    },
  }),
  route({
    id: 'eraseGuest',
    method: 'delete',
    path: '/guests/{id}',
    summary: 'Erase a guest and their reservations for good, and end their enrollments',
    roles: ADMINS,
    handle: (request) =>
      eraseGuest(request, request.tenant, request.params.id, request.caller.name),
  }),
]
