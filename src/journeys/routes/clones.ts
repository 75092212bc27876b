import { z } from 'zod'
import { ADMINS, READERS } from '../../server/access/roles.ts'
import { Problem } from '../../server/http/problem.ts'
import { type Route, route } from '../../server/route.ts'
import { PageQuery, pageOf } from '../../server/schemas/common.ts'
import type { Sql } from '../../store/database.ts'
import { pageLimit, toPage } from '../../store/page.ts'
import { slug } from '../model/index.ts'
import { copyStep, diffJourneys, diffSchema } from '../rules/index.ts'
import { Ids, JourneySummary, WholeJourney } from '../schemas/journeys.ts'
import {
  findJourney,
  readJourney,
  type StoredJourney,
  saveDraft,
  WHOLE,
} from '../store/journeys.ts'
import { lockTenant } from '../store/lock.ts'
import { readProperty } from '../store/properties.ts'

const Clone = JourneySummary.extend({ diff: diffSchema }).meta({ id: 'JourneyClone' })

/** `welcome-mar-azul` becomes `welcome-sierra`. */
async function freeId(
  sql: Sql,
  tenant: string,
  source: StoredJourney,
  property: string,
): Promise<string> {
  const ending = `-${source.property}`
  const stem = source.id.endsWith(ending) ? source.id.slice(0, -ending.length) : source.id
  const wanted = `${stem}-${property}`.slice(0, 120)
  for (let count = 1; ; count++) {
    const id = count === 1 ? wanted : `${wanted}-${count}`
    if (!(await findJourney(sql, tenant, id))) return id
  }
}

export const cloneRoutes: Route[] = [
  route({
    id: 'cloneJourney',
    method: 'post',
    path: '/journeys/{id}/clone',
    summary: "Copy a journey's draft to other properties, as drafts",
    description:
      'A property that already has one of its family keeps that, and it is listed as it is.',
    roles: ADMINS,
    body: z.strictObject({ properties: Ids }),
    status: 201,
    response: z.object({ items: z.array(z.object({ id: z.string(), property: z.string() })) }),
    async handle({ database, tenant, params, body, caller }) {
      await lockTenant(database, tenant)
      const source = await readJourney(database, tenant, params.id)
      const { draft, family } = source
      const written =
        draft.language ?? (await readProperty(database, tenant, source.property)).language
      const members = await database.rows<{ id: string; property: string }>(
        'SELECT property, id FROM certeza.journeys WHERE tenant = $1 AND family = $2 AND NOT archived',
        [tenant, family],
      )
      const items = []
      for (const property of new Set(body.properties)) {
        const field = `properties.${body.properties.indexOf(property)}`
        const target = await readProperty(database, tenant, property, field)
        let id = members.find((member) => member.property === property)?.id
        if (id === undefined) {
          id = await freeId(database, tenant, source, property)
          // The text stays in its language at a hotel that speaks another.
          const language = target.language === written ? draft.language : written
          await saveDraft(
            database,
            tenant,
            { id, family, by: caller.name },
            { ...draft, property, language },
          )
        }
        items.push({ id, property })
      }
      return { items }
    },
  }),
  route({
    id: 'listClones',
    internal: true,
    method: 'get',
    path: '/journeys/{id}/clones',
    summary:
      "List a journey's family, itself included, with how each draft differs from this one's",
    roles: READERS,
    query: PageQuery,
    response: pageOf(Clone),
    async handle({ database, tenant, params, query }) {
      const source = await readJourney(database, tenant, params.id)
      const limit = pageLimit(query)
      const rows = await database.read<StoredJourney>(
        `SELECT ${WHOLE} FROM certeza.journeys WHERE tenant = $1 AND family = $2 AND id > $3 AND NOT archived ORDER BY id LIMIT $4`,
        [tenant, source.family, query.cursor ?? '', limit + 1],
      )
      const clones = rows.map(({ draft, published, ...summary }) => ({
        ...summary,
        diff: diffJourneys(source.draft, draft),
      }))
      return toPage(clones, limit, ({ id }) => id)
    },
  }),
  route({
    id: 'copyStep',
    method: 'post',
    path: '/journeys/{id}/copy-step',
    summary: "Make one step of the chosen clones' drafts what it is in this draft",
    description: 'It is edited, added or moved; where this draft has no such step, it is removed.',
    roles: ADMINS,
    body: z.strictObject({ step: slug, journeys: Ids }),
    response: z.object({ items: z.array(WholeJourney) }),
    async handle({ database, tenant, params, body, caller }) {
      await lockTenant(database, tenant)
      const source = await readJourney(database, tenant, params.id)
      const items = []
      for (const id of new Set(body.journeys)) {
        const { family, draft } = await readJourney(database, tenant, id)
        if (family !== source.family) {
          throw new Problem(
            'conflict',
            `Journey "${id}" is not a clone of "${source.id}". Leave it out.`,
          )
        }
        items.push(
          await saveDraft(
            database,
            tenant,
            { id, by: caller.name },
            copyStep(source.draft, draft, body.step),
          ),
        )
      }
      return { items }
    },
  }),
]
