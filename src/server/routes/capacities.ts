import { z } from 'zod'
import { READERS } from '../access/roles.ts'
import { type Route, route } from '../route.ts'
import { Id, PageQuery, pageOf, Time } from '../schemas/common.ts'

const Capacity = z
  .object({
    name: z.string(),
    slots: z.int().nullable(),
    rate: z.object({ count: z.int(), perMs: z.int() }).nullable(),
    inUse: z.int(),
    waiting: z.int(),
    heldUntil: Time.nullable(),
  })
  .meta({ id: 'Capacity', description: 'Shared by all tenants, as a provider is.' })

const PlaceInLine = z
  .object({ position: z.int(), tenant: z.string(), runId: Id, step: z.string() })
  .meta({ id: 'PlaceInLine' })

export const capacityRoutes: Route[] = [
  route({
    id: 'listCapacities',
    method: 'get',
    path: '/capacities',
    summary: 'List capacities, with the slots in use and the length of each line',
    roles: READERS,
    query: PageQuery,
    response: pageOf(Capacity),
    handle: ({ client, query }) => client.capacities.list(query),
  }),
  route({
    id: 'getCapacityLine',
    method: 'get',
    path: '/capacities/{name}/line',
    summary: "List this tenant's places in a line, in order",
    roles: READERS,
    query: PageQuery,
    response: pageOf(PlaceInLine),
    handle: ({ client, params, query }) => client.capacities.line(params.name, query),
  }),
]
