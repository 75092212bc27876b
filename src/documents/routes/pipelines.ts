import type { z } from 'zod'
import type { Definition } from '../../index.ts'
import { ADMINS, READERS } from '../../server/access/roles.ts'
import { check } from '../../server/http/input.ts'
import { Problem } from '../../server/http/problem.ts'
import type { Host } from '../../server/module.ts'
import { type Rich, type Route, route } from '../../server/route.ts'
import { mapPage, PageQuery, pageOf } from '../../server/schemas/common.ts'
import { pageLimit, toPage } from '../../store/page.ts'
import { deskOf } from '../desk.ts'
import type { Pipeline } from '../model/pipeline.ts'
import { NewPipeline, PipelinePath, StoredPipeline } from '../schemas/pipelines.ts'
import { NumberedQuery, versionQuery } from '../schemas/queries.ts'
import { BUILT_IN, DEFAULT, readPipeline, TRIAL } from '../store/pipelines.ts'

const kind = BUILT_IN.kind

function shown(stored: Definition<Pipeline>): Rich<z.output<typeof StoredPipeline>> {
  const { name, version, by, createdAt, body } = stored
  return { id: name, version, ...body, by, createdAt }
}

/** Without what a GET adds to it, and known to be one that can run. */
export async function checkPipeline(
  host: Host,
  {
    id: _id,
    version: _version,
    by: _by,
    createdAt: _at,
    ...pipeline
  }: z.output<typeof NewPipeline>,
): Promise<Pipeline> {
  const issues = await deskOf(host).catalogue.check(pipeline)
  if (issues.length === 0) return pipeline
  const causes = issues.map(({ field, message }) => `${field}: ${message}`)
  throw new Problem('invalid', `The pipeline cannot run. ${causes.join('; ')}`, issues)
}

function checkListed(id: string): string {
  if (id === TRIAL)
    throw new Problem('not_found', 'The pipeline of a trial is not kept for reading.')
  return id
}

export const pipelineRoutes: Route[] = [
  route({
    id: 'listPipelines',
    method: 'get',
    path: '/pipelines',
    summary: 'List the newest version of each pipeline, by id',
    description: '"default" is built in, as version 0, until you store one of that name.',
    roles: READERS,
    query: PageQuery,
    response: pageOf(StoredPipeline),
    async handle({ client, query }) {
      const { items, next } = await client.definitions.list<Pipeline>({ kind, ...query })
      const isInPage = (query.cursor ?? '') < DEFAULT && (next === null || next > DEFAULT)
      if (!isInPage || items.some(({ name }) => name === DEFAULT))
        return mapPage({ items, next }, shown)
      const all = [...items, BUILT_IN].sort((a, b) => (a.name < b.name ? -1 : 1))
      return mapPage(
        toPage(all, pageLimit(query), ({ name }) => name),
        shown,
      )
    },
  }),
  route({
    id: 'getPipeline',
    method: 'get',
    path: '/pipelines/{id}',
    summary: 'Read a pipeline',
    roles: READERS,
    query: versionQuery(0),
    response: StoredPipeline,
    handle: async ({ client, params, query }) =>
      shown(await readPipeline(client, checkListed(params.id), query.version)),
  }),
  route({
    id: 'savePipeline',
    method: 'put',
    path: '/pipelines/{id}',
    summary: 'Store the next version of a pipeline',
    description: 'Documents that are being read keep theirs. An unchanged body makes no version.',
    roles: ADMINS,
    body: NewPipeline,
    transaction: 'if keyed',
    response: StoredPipeline,
    async handle({ host, client, params, body, caller }) {
      const { id } = check('The path', 'invalid', PipelinePath, params)
      const pipeline = await checkPipeline(host, body)
      return shown(await client.definitions.publish(kind, id, pipeline, { by: caller.name }))
    },
  }),
  route({
    id: 'listPipelineVersions',
    method: 'get',
    path: '/pipelines/{id}/versions',
    summary: "List a pipeline's versions, newest first",
    roles: READERS,
    query: NumberedQuery,
    response: pageOf(StoredPipeline),
    async handle({ client, params, query }) {
      const { name } = await readPipeline(client, checkListed(params.id))
      const page = await client.definitions.list<Pipeline>({ kind, name, ...query })
      if (name !== DEFAULT || page.next !== null) return mapPage(page, shown)
      const all = [...page.items, BUILT_IN]
      return mapPage(
        toPage(all, pageLimit(query), ({ version }) => String(version)),
        shown,
      )
    },
  }),
]
