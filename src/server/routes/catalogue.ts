import type { StandardJSONSchemaV1 } from '@standard-schema/spec'
import { z } from 'zod'
import { coreOf } from '../../engine/engine.ts'
import { READERS } from '../access/roles.ts'
import { type Route, route } from '../route.ts'
import { pageOf } from '../schemas/common.ts'

const JsonSchema = z.record(z.string(), z.unknown()).nullable()

/** What a form can be made from. Not every library, or every type, has a JSON Schema. */
function jsonSchemaOf(schema: unknown): Record<string, unknown> | null {
  try {
    const { jsonSchema } = (schema as StandardJSONSchemaV1)['~standard']
    return jsonSchema.input({ target: 'draft-2020-12', libraryOptions: { unrepresentable: 'any' } })
  } catch {
    return null
  }
}

export const catalogueRoutes: Route[] = [
  route({
    id: 'listWorkflows',
    method: 'get',
    path: '/workflows',
    summary: 'List the workflows that this server has, each version apart',
    roles: READERS,
    response: pageOf(
      z
        .object({
          name: z.string(),
          version: z.int(),
          startable: z.boolean().meta({ description: "False for the service's own" }),
          inputSchema: JsonSchema,
        })
        .meta({ id: 'Workflow' }),
    ),
    async handle({ host }) {
      const items = [...coreOf(host.engine).registry.workflows.values()]
        .sort((a, b) => a.name.localeCompare(b.name) || b.version - a.version)
        .map(({ name, version, schema }) => ({
          ...{ name, version, startable: !host.ownWorkflows.has(name) },
          inputSchema: jsonSchemaOf(schema),
        }))
      return { items, next: null }
    },
  }),
  route({
    id: 'listEffectSchemas',
    internal: true,
    method: 'get',
    path: '/effects/schemas',
    summary: 'List the effects that this server has, with the result that confirms each',
    roles: READERS,
    response: pageOf(
      z.object({ name: z.string(), resultSchema: JsonSchema }).meta({ id: 'EffectSchema' }),
    ),
    async handle({ host }) {
      const items = [...coreOf(host.engine).registry.effects.values()]
        .sort((a, b) => a.name.localeCompare(b.name))
        .map(({ name, options }) => ({ name, resultSchema: jsonSchemaOf(options.output) }))
      return { items, next: null }
    },
  }),
]
