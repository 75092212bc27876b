import { z } from 'zod'
import { ADMINS, READERS } from '../../server/access/roles.ts'
import { Problem } from '../../server/http/problem.ts'
import { type Route, route, type TenantInput } from '../../server/route.ts'
import { mapPage, PageQuery, pageOf } from '../../server/schemas/common.ts'
import type { Journey } from '../model/index.ts'
import { Ids, JourneyVersion, Revision, WholeJourney } from '../schemas/journeys.ts'
import { checkInPlace } from '../store/check.ts'
import {
  checkRevision,
  KIND,
  readJourney,
  type StoredJourney,
  updateJourney,
} from '../store/journeys.ts'
import { lockTenant } from '../store/lock.ts'

type Request = Pick<TenantInput, 'client' | 'database' | 'tenant' | 'caller' | 'baseUrl'>

const MOST_SHOWN = 20

export function publishingRoutes(smtpUrl: string | undefined): Route[] {
  async function publish(request: Request, id: string, revision?: number): Promise<StoredJourney> {
    const { client, database, tenant, caller, baseUrl } = request
    await lockTenant(database, tenant)
    const stored = await readJourney(database, tenant, id)
    checkRevision(id, stored, revision)
    const { errors } = await checkInPlace(database, tenant, id, stored.draft, smtpUrl)
    if (errors.length > 0) {
      const faults = errors
        .slice(0, MOST_SHOWN)
        .map(({ stepId, field, message, code, params }) => ({
          ...{ field: stepId ? `steps.${stepId}.${field}` : field, message, code },
          params: { ...params, journey: id, stepId },
        }))
      const causes = faults.map(({ field, message }) => `${field}: ${message}`).join(' ')
      throw new Problem('invalid', `Journey "${id}" cannot be published. ${causes}`, faults)
    }
    const { version } = await client.definitions.publish(KIND, id, stored.draft, {
      by: caller.name,
    })
    return updateJourney(
      database,
      tenant,
      id,
      `published = draft, archived = false, base_url = $4, version = $3,
       published_at = CASE WHEN version = $3 THEN published_at ELSE certeza.now() END`,
      [version, baseUrl],
    )
  }

  return [
    route({
      id: 'publishJourney',
      method: 'post',
      path: '/journeys/{id}/publish',
      summary: 'Make the draft the next version. Enrollments under way keep theirs',
      roles: ADMINS,
      body: z.strictObject({ revision: Revision }),
      response: WholeJourney,
      handle: (request) => publish(request, request.params.id, request.body.revision),
    }),
    route({
      id: 'publishJourneys',
      method: 'post',
      path: '/journeys/publish',
      summary: 'Publish several drafts together: all of them, or none',
      roles: ADMINS,
      body: z.strictObject({ journeys: Ids }),
      response: z.object({ items: z.array(WholeJourney) }),
      async handle(request) {
        const items = []
        for (const id of new Set(request.body.journeys)) items.push(await publish(request, id))
        return { items }
      },
    }),
    route({
      id: 'listJourneyVersions',
      method: 'get',
      path: '/journeys/{id}/versions',
      summary: "List a journey's versions, newest first",
      roles: READERS,
      query: PageQuery,
      response: pageOf(JourneyVersion),
      async handle({ client, database, tenant, params: { id }, query }) {
        await readJourney(database, tenant, id)
        const page = await client.definitions.list<Journey>({ kind: KIND, name: id, ...query })
        return mapPage(page, ({ version, by, createdAt, body }) => ({
          version,
          by,
          createdAt,
          journey: body,
        }))
      },
    }),
  ]
}
