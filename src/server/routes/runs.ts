import { z } from 'zod'
import type { Duration, RunInfo } from '../../index.ts'
import { EVERYONE, OPERATORS, READERS, SENDERS } from '../access/roles.ts'
import { checking, Problem } from '../http/problem.ts'
import { type Route, route } from '../route.ts'
import {
  Flag,
  Id,
  Instant,
  mapPage,
  Name,
  Note,
  PageQuery,
  pageOf,
  text,
  Value,
  withNulls,
} from '../schemas/common.ts'
import { HistoryEvent, Run, RunStatus } from '../schemas/runs.ts'

const shown = (run: RunInfo): RunInfo => withNulls(run, 'input', 'output')

const Noted = z.strictObject({ note: Note.optional() })

const Start = z.strictObject({
  workflow: Name,
  input: Value.optional(),
  key: Name.optional().meta({ description: 'The same workflow and key is the same run' }),
  dedupe: z.strictObject({ key: Name, window: z.union([z.int(), text(30)]) }).optional(),
  coalesce: Name.optional(),
  at: Instant.optional(),
  priority: z.int().min(-1_000_000).max(1_000_000).optional(),
})

export const runRoutes: Route[] = [
  route({
    id: 'startRun',
    method: 'post',
    path: '/runs',
    summary: 'Start a run',
    description: '`created` is false if `key`, `dedupe` or `coalesce` gave a run that was there.',
    roles: SENDERS,
    body: Start,
    status: 201,
    response: Run.extend({ created: z.boolean() }),
    transaction: 'if keyed',
    async handle({ client, host, body: { workflow, input, dedupe, ...rules } }) {
      if (host.ownWorkflows.has(workflow)) {
        throw new Problem('forbidden', `Only the service itself starts "${workflow}".`)
      }
      const options = { ...rules, dedupe: dedupe as { key: string; window: Duration } | undefined }
      const { id, created } = await checking('input', client.start(workflow, input, options))
      return { ...shown(await client.runs.get(id)), created }
    },
  }),
  route({
    id: 'listRuns',
    method: 'get',
    path: '/runs',
    summary: 'List runs, newest first',
    roles: READERS,
    query: PageQuery.extend({
      workflow: Name.optional(),
      status: RunStatus.optional(),
      key: Name.optional(),
      parent: Id.optional(),
      inDoubt: Flag.optional(),
      since: Instant.optional().meta({ description: 'Created at this time or later' }),
      until: Instant.optional().meta({ description: 'Created before this time' }),
    }),
    response: pageOf(Run),
    handle: async ({ client, query }) => mapPage(await client.runs.list(query), shown),
  }),
  route({
    id: 'getRun',
    method: 'get',
    path: '/runs/{id}',
    summary: 'Read a run',
    roles: EVERYONE,
    response: Run,
    handle: async ({ client, params }) => shown(await client.runs.get(params.id)),
  }),
  route({
    id: 'getRunHistory',
    method: 'get',
    path: '/runs/{id}/history',
    summary: "Read a run's history, oldest first",
    roles: READERS,
    query: PageQuery,
    response: pageOf(HistoryEvent),
    handle: ({ client, params, query }) => client.runs.history(params.id, query),
  }),
  route({
    id: 'signalRun',
    method: 'post',
    path: '/runs/{id}/signals/{name}',
    summary: 'Send a run a signal, whose payload is the body',
    roles: SENDERS,
    query: z.object({
      key: Name.optional().meta({ description: 'The same name and key is delivered once' }),
    }),
    body: Value,
    response: z.object({ runId: Id, delivered: z.boolean() }),
    transaction: 'if keyed',
    handle: ({ client, params, query, body }) => client.signal(params.id, params.name, body, query),
  }),
  route({
    id: 'cancelRun',
    method: 'post',
    path: '/runs/{id}/cancel',
    summary: 'Cancel a run and its children',
    roles: OPERATORS,
    body: Noted.extend({
      cleanup: z.boolean().optional().meta({ description: 'False ends it without its cleanup' }),
    }),
    response: Run,
    handle: async ({ client, params, body, caller }) =>
      shown(await client.runs.cancel(params.id, { ...body, by: caller.name })),
  }),
  ...(['pause', 'resume'] as const).map((action) =>
    route({
      id: `${action}Run`,
      method: 'post',
      path: `/runs/{id}/${action}`,
      summary: action === 'pause' ? 'Let no new step or send begin' : 'Resume a paused run',
      roles: OPERATORS,
      body: Noted,
      response: Run,
      handle: async ({ client, params, body, caller }) =>
        shown(await client.runs[action](params.id, { ...body, by: caller.name })),
    }),
  ),
  route({
    id: 'rerunRun',
    method: 'post',
    path: '/runs/{id}/rerun',
    summary: 'Make a new, linked run that reuses the steps before `from` and repeats no effect',
    roles: OPERATORS,
    body: Noted.extend({ from: text(300).optional(), version: z.int32().min(1).optional() }),
    status: 201,
    response: Run,
    handle: async ({ client, params, body, caller }) =>
      shown(await client.runs.rerun(params.id, { ...body, by: caller.name })),
  }),
]
