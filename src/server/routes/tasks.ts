import { z } from 'zod'
import { TASK_STATUSES } from '../../engine/tasks/status.ts'
import type { Task as EngineTask } from '../../index.ts'
import { OPERATORS, READERS } from '../access/roles.ts'
import { type Route, route } from '../route.ts'
import {
  Id,
  mapPage,
  Name,
  Note,
  PageQuery,
  pageOf,
  Time,
  Value,
  withNulls,
} from '../schemas/common.ts'

const Status = z.enum(TASK_STATUSES)

const Task = z
  .object({
    id: Id,
    tenant: z.string(),
    runId: Id,
    step: z.string(),
    title: z.string(),
    choices: z.array(z.string()),
    payload: Value,
    status: Status,
    choice: z.string().nullable(),
    by: z.string().nullable(),
    note: z.string().nullable(),
    at: Time.nullable().meta({ description: 'When it was decided, withdrawn or expired' }),
    createdAt: Time,
    expiresAt: Time.nullable(),
  })
  .meta({ id: 'Task' })

const shown = (task: EngineTask): EngineTask => withNulls(task, 'payload')

export const taskRoutes: Route[] = [
  route({
    id: 'listTasks',
    method: 'get',
    path: '/tasks',
    summary: 'List tasks, newest first',
    roles: READERS,
    query: PageQuery.extend({ status: Status.optional(), runId: Id.optional() }),
    response: pageOf(Task),
    handle: async ({ client, query }) => mapPage(await client.tasks.list(query), shown),
  }),
  route({
    id: 'getTask',
    method: 'get',
    path: '/tasks/{id}',
    summary: 'Read a task',
    roles: READERS,
    response: Task,
    handle: async ({ client, params }) => shown(await client.tasks.get(params.id)),
  }),
  route({
    id: 'decideTask',
    method: 'post',
    path: '/tasks/{id}/decision',
    summary: 'Decide a task',
    description: '409, with the reason, if it has been decided or withdrawn, or has expired.',
    roles: OPERATORS,
    body: z.strictObject({ choice: Name, note: Note.optional() }),
    response: Task,
    handle: async ({ client, params, body, caller }) =>
      shown(await client.tasks.decide(params.id, { ...body, by: caller.name })),
  }),
]
