import { z } from 'zod'
import { ADMINS, READERS } from '../access/roles.ts'
import { type Route, route } from '../route.ts'
import { mapPage, PageQuery, pageOf } from '../schemas/common.ts'
import { readOverview } from './overview.ts'
import { Overview, Period, Worker } from './schemas.ts'
import { liveWorkers } from './workers.ts'

export const overviewRoutes: Route[] = [
  route({
    id: 'getOverview',
    internal: true,
    method: 'get',
    path: '/overview',
    summary: 'Read what needs a person now, where runs stand, and how the period went',
    roles: READERS,
    query: z.object({ period: Period.default('24h') }),
    response: Overview,
    handle: ({ database, tenant, query }) => readOverview(database, tenant, query.period),
  }),
  route({
    id: 'listWorkers',
    method: 'get',
    path: '/workers',
    summary: 'List the live workers, oldest first',
    description: 'Workers serve every tenant, so this says nothing of what they are running.',
    roles: ADMINS,
    query: PageQuery,
    response: pageOf(Worker),
    handle: async ({ database, caller, query }) =>
      mapPage(await liveWorkers(database, query), (worker) => ({
        ...worker,
        host: caller.tenant === null ? worker.host : null,
      })),
  }),
]
