import { z } from 'zod'
import { READERS } from '../../server/access/roles.ts'
import { type Route, route } from '../../server/route.ts'
import type { Entry } from '../catalogue/entry.ts'
import { deskOf } from '../desk.ts'
import { CatalogueEntry, Starter } from '../schemas/pipelines.ts'
import { starters } from '../starters/index.ts'

/** The part of Standard JSON Schema that we use. Not every library has it. */
interface Describable {
  jsonSchema?: { input(options: object): Record<string, unknown> }
}

function settingsOf({ options }: Entry): Record<string, unknown> | null {
  const standard = options.settings?.['~standard'] as Describable | undefined
  try {
    return standard?.jsonSchema?.input({ target: 'draft-2020-12' }) ?? null
  } catch {
    // By the standard, it throws for a schema that JSON Schema cannot express.
    return null
  }
}

export const catalogueRoutes: Route[] = [
  route({
    id: 'listCatalogueEntries',
    internal: true,
    method: 'get',
    path: '/pipelines/catalogue',
    summary: "List what a pipeline's steps can use",
    roles: READERS,
    response: z.object({ items: z.array(CatalogueEntry) }),
    handle: async ({ host }) => ({
      items: deskOf(host).catalogue.entries.map((entry) => ({
        name: entry.name,
        gives: entry.options.gives,
        paid: entry.paid !== undefined,
        description: entry.options.description ?? null,
        settings: settingsOf(entry),
      })),
    }),
  }),
  route({
    id: 'listPipelineStarters',
    internal: true,
    method: 'get',
    path: '/pipelines/starters',
    summary: 'List pipelines and dossier types to start from',
    roles: READERS,
    query: z.object({ language: z.enum(['en', 'es']).default('en') }),
    response: z.object({ items: z.array(Starter) }),
    handle: async ({ query }) => ({
      items: starters(query.language).map((starter) => Starter.parse(starter)),
    }),
  }),
]
