import { z } from 'zod'
import { MISSED, OVERLAP } from '../../engine/schedules/ticks.ts'
import type { Schedule as EngineSchedule } from '../../index.ts'
import { OPERATORS, READERS } from '../access/roles.ts'
import { type Route, route } from '../route.ts'
import { Id, mapPage, PageQuery, pageOf, Time, Value, withNulls } from '../schemas/common.ts'

const Schedule = z
  .object({
    name: z.string(),
    tenant: z.string(),
    workflow: z.string(),
    version: z.int(),
    input: Value,
    cron: z.string(),
    timeZone: z.string(),
    missed: z.enum(MISSED),
    overlap: z.enum(OVERLAP),
    paused: z.boolean(),
    nextAt: Time.nullable(),
    lastAt: Time.nullable(),
    lastRunId: Id.nullable(),
    lastSkippedAt: Time.nullable(),
  })
  .meta({ id: 'Schedule' })

const shown = (schedule: EngineSchedule): EngineSchedule => withNulls(schedule, 'input')

export const scheduleRoutes: Route[] = [
  route({
    id: 'listSchedules',
    method: 'get',
    path: '/schedules',
    summary: 'List schedules',
    roles: READERS,
    query: PageQuery,
    response: pageOf(Schedule),
    handle: async ({ client, query }) => mapPage(await client.schedules.list(query), shown),
  }),
  ...(['pause', 'resume'] as const).map((action) =>
    route({
      id: `${action}Schedule`,
      method: 'post',
      path: `/schedules/{name}/${action}`,
      summary: action === 'pause' ? 'Pause a schedule' : 'Resume it, making up no missed tick',
      roles: OPERATORS,
      response: Schedule,
      handle: async ({ client, params }) => shown(await client.schedules[action](params.name)),
    }),
  ),
]
