import { z } from 'zod'
import { isId } from '../../core/ids.ts'
import { READERS } from '../../server/access/roles.ts'
import { type Rich, type Route, route, type Store } from '../../server/route.ts'
import { Instant, mapPage, Name, PageQuery, pageOf } from '../../server/schemas/common.ts'
import { badCursor, Conditions, idCursor, pageLimit, toPage } from '../../store/page.ts'
import { Enrollment, EnrollmentStatus, Stats, VisitStatus } from '../schemas/enrollments.ts'
import { OutcomeName, StoredOutcome } from '../schemas/events.ts'
import { VersionQuery } from '../schemas/journeys.ts'
import { followLedger } from '../store/doubts.ts'
import { findEnrollments, type ShownEnrollment } from '../store/enrollments.ts'
import { EVENT_COLUMNS } from '../store/guest-file.ts'
import { guestName } from '../store/guests.ts'
import { readJourney } from '../store/journeys.ts'
import { noSuch } from '../store/problems.ts'
import { readStats } from '../store/stats.ts'

export async function readEnrollment(
  store: Store,
  tenant: string,
  id: string,
): Promise<ShownEnrollment> {
  if (!isId(id)) throw noSuch('enrollment', id)
  await followLedger(store, tenant, { id })
  const where = new Conditions().add('id = ?', id).add('tenant = ?', tenant)
  const [enrollment] = await findEnrollments(store.database, where, 1)
  if (!enrollment) throw noSuch('enrollment', id)
  return enrollment
}

export const enrollmentRoutes: Route[] = [
  route({
    id: 'listEnrollments',
    method: 'get',
    path: '/journeys/{id}/enrollments',
    summary: "List a journey's enrollments, newest first",
    roles: READERS,
    query: PageQuery.extend({
      status: EnrollmentStatus.optional(),
      version: VersionQuery.optional(),
      guest: Name.optional(),
      reservation: Name.optional(),
      step: Name.optional().meta({ description: 'Those that have come to this step' }),
      stepStatus: VisitStatus.optional().meta({ description: 'At `step`, or else at any' }),
    }),
    response: pageOf(Enrollment),
    async handle({ client, database, tenant, params: { id }, query }) {
      await readJourney(database, tenant, id)
      await followLedger({ client, database }, tenant, { journey: id })
      const { step, stepStatus } = query
      const where = new Conditions()
        .add('journey = ?', id)
        .add('tenant = ?', tenant)
        .add('id < ?', idCursor(query))
        .add('status = ?', query.status)
        .add('version = ?', query.version)
        .add('guest = ?', query.guest)
        .add('reservation = ?', query.reservation)
        .add(
          `EXISTS (SELECT FROM certeza.visits v WHERE enrollment = e.id
                   AND jsonb_build_object('step', v.step, 'stepStatus', v.status) @> ?::jsonb)`,
          step || stepStatus ? JSON.stringify({ step, stepStatus }) : undefined,
        )
      const limit = pageLimit(query)
      return toPage(await findEnrollments(database, where, limit + 1), limit, ({ id }) => id)
    },
  }),
  route({
    id: 'getEnrollment',
    method: 'get',
    path: '/enrollments/{id}',
    summary: 'Read an enrollment, with what became of each step',
    roles: READERS,
    response: Enrollment,
    handle: (request) => readEnrollment(request, request.tenant, request.params.id),
  }),
  route({
    id: 'getJourneyStats',
    method: 'get',
    path: '/journeys/{id}/stats',
    summary: "Count a journey's outcomes and enrollments, and what became of them at each step",
    roles: READERS,
    query: z.object({
      version: VersionQuery.optional().meta({ description: 'It does not narrow `outcomes`' }),
      since: Instant.optional(),
    }),
    response: Stats,
    async handle({ client, database, tenant, params: { id }, query }) {
      const journey = await readJourney(database, tenant, id)
      await followLedger({ client, database }, tenant, { journey: id })
      return readStats(database, tenant, journey, query)
    },
  }),
  route({
    id: 'listOutcomes',
    method: 'get',
    path: '/journeys/{id}/outcomes',
    summary: 'List what each event that triggered a journey came to, newest first',
    roles: READERS,
    query: PageQuery.extend({ outcome: OutcomeName.optional() }),
    response: pageOf(StoredOutcome),
    async handle({ database, tenant, params: { id }, query }) {
      await readJourney(database, tenant, id)
      if (query.cursor && !/^\d{1,15}$/.test(query.cursor)) throw badCursor(query.cursor)
      const limit = pageLimit(query)
      const where = new Conditions()
        .add('o.journey = ?', id)
        .add('o.tenant = ?', tenant)
        .add('o.outcome = ?', query.outcome)
        .add('o.seq < ?', query.cursor)
      const rows = await database.read<Rich<z.output<typeof StoredOutcome>> & { seq: number }>(
        `SELECT o.seq, journey, outcome, reason, detail, enrollment, event, ${EVENT_COLUMNS}, ${guestName('v')}
         FROM certeza.journey_outcomes o JOIN certeza.guest_events v ON v.id = o.event AND v.tenant = o.tenant
         WHERE ${where} ORDER BY o.seq DESC LIMIT ${limit + 1}`,
        where.values,
      )
      return mapPage(
        toPage(rows, limit, ({ seq }) => String(seq)),
        ({ seq, ...outcome }) => outcome,
      )
    },
  }),
]
