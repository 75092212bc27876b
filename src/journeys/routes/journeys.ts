import { ADMINS, OPERATORS, READERS } from '../../server/access/roles.ts'
import { Problem } from '../../server/http/problem.ts'
import { type Route, route } from '../../server/route.ts'
import { Name, PageQuery, pageOf } from '../../server/schemas/common.ts'
import { Conditions, pageLimit, toPage } from '../../store/page.ts'
import { journeySchema } from '../model/index.ts'
import { RELEASE } from '../run/wake.ts'
import { JourneyState, JourneySummary, Revision, WholeJourney } from '../schemas/journeys.ts'
import { endEnrollments } from '../store/enrollments.ts'
import {
  checkRevision,
  findJourney,
  readJourney,
  STATE,
  SUMMARY,
  type Summary,
  saveDraft,
  updateJourney,
} from '../store/journeys.ts'
import { lockTenant } from '../store/lock.ts'
import { checkNewId } from '../store/problems.ts'
import { readProperty } from '../store/properties.ts'

export const journeyRoutes: Route[] = [
  route({
    id: 'listJourneys',
    method: 'get',
    path: '/journeys',
    summary: 'List journeys, by id. Archived ones are listed only when asked for',
    roles: READERS,
    query: PageQuery.extend({
      property: Name.optional(),
      family: Name.optional(),
      state: JourneyState.optional(),
    }),
    response: pageOf(JourneySummary),
    async handle({ database, tenant, query }) {
      const limit = pageLimit(query)
      const where = new Conditions()
        .add('tenant = ?', tenant)
        .add('property = ?', query.property)
        .add('family = ?', query.family)
        .add(`${STATE} = ?`, query.state)
        .add('id > ?', query.cursor)
      if (!query.state) where.always('NOT archived')
      const rows = await database.read<Summary>(
        `SELECT ${SUMMARY} FROM certeza.journeys WHERE ${where} ORDER BY id LIMIT ${limit + 1}`,
        where.values,
      )
      return toPage(rows, limit, ({ id }) => id)
    },
  }),
  route({
    id: 'getJourney',
    method: 'get',
    path: '/journeys/{id}',
    summary: 'Read a journey, with its draft and its newest version',
    roles: READERS,
    response: WholeJourney,
    handle: ({ database, tenant, params }) => readJourney(database, tenant, params.id),
  }),
  route({
    id: 'saveJourney',
    method: 'put',
    path: '/journeys/{id}',
    summary: "Save a journey's draft, which changes nothing until it is published",
    roles: ADMINS,
    body: journeySchema.extend({ revision: Revision }),
    response: WholeJourney,
    async handle({ database, tenant, params, caller, body: { revision, ...draft } }) {
      const id = checkNewId(params.id)
      await lockTenant(database, tenant)
      await readProperty(database, tenant, draft.property, 'property')
      const stored = await findJourney(database, tenant, id)
      checkRevision(id, stored, revision)
      if (stored?.published && stored.property !== draft.property) {
        throw new Problem(
          'conflict',
          `Journey "${id}" has been published for "${stored.property}", and stays there. Clone it to "${draft.property}".`,
        )
      }
      return saveDraft(database, tenant, { id, by: caller.name }, draft)
    },
  }),
  route({
    id: 'deleteJourney',
    method: 'delete',
    path: '/journeys/{id}',
    summary: 'Delete a journey that was never published',
    roles: ADMINS,
    async handle({ database, tenant, params: { id } }) {
      await lockTenant(database, tenant)
      if ((await readJourney(database, tenant, id)).published) {
        throw new Problem(
          'conflict',
          `Journey "${id}" has been published, so its record is kept. Archive it instead.`,
        )
      }
      await database.rows('DELETE FROM certeza.journeys WHERE tenant = $1 AND id = $2', [
        tenant,
        id,
      ])
    },
  }),
  ...(['pause', 'resume'] as const).map((action) =>
    route({
      id: `${action}Journey`,
      method: 'post',
      path: `/journeys/{id}/${action}`,
      summary:
        action === 'pause'
          ? 'Enroll nobody, and hold the messages of those under way'
          : 'Resume a journey. Held messages that are too late by now are skipped',
      roles: OPERATORS,
      response: WholeJourney,
      async handle({ client, database, tenant, params: { id } }) {
        await lockTenant(database, tenant)
        const journey = await updateJourney(database, tenant, id, 'paused = $3', [
          action === 'pause',
        ])
        if (action === 'resume') await client.start(RELEASE, id)
        return journey
      },
    }),
  ),
  route({
    id: 'archiveJourney',
    method: 'post',
    path: '/journeys/{id}/archive',
    summary: 'Retire a journey and stop its enrollments. Publishing brings it back',
    roles: ADMINS,
    response: WholeJourney,
    async handle({ client, database, tenant, params: { id }, caller }) {
      await lockTenant(database, tenant)
      const journey = await updateJourney(database, tenant, id, 'archived = true, paused = false')
      const all = new Conditions().add('journey = ?', id).add('tenant = ?', tenant)
      // Their runs end when they next wake, which for those that are held needs a signal.
      await endEnrollments(
        database,
        all,
        { status: 'stopped', reason: 'archived' },
        { by: caller.name },
      )
      await client.start(RELEASE, id)
      return journey
    },
  }),
]
