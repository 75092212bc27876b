import { z } from 'zod'
import { Name, Time, Value } from '../../server/schemas/common.ts'
import { DossierType } from '../dossiers/dossier-type.ts'
import { Pipeline } from '../model/pipeline.ts'

/** They are the names of routes under /pipelines. */
const RESERVED = ['catalogue', 'starters', 'trials']

export const PipelinePath = z.object({
  id: z
    .string()
    .regex(
      /^[A-Za-z0-9][\w.-]{0,127}$/,
      'Give up to 128 letters, digits, dots, dashes and underscores, such as "invoices"',
    )
    .refine((id) => !RESERVED.includes(id), 'That word is reserved. Choose another'),
})

const STAMP = { id: Name, version: z.int(), by: Name.nullable(), createdAt: Time }

export const StoredPipeline = Pipeline.extend(STAMP).meta({ id: 'StoredPipeline' })

export const NewPipeline = Pipeline.extend(z.object(STAMP).partial().shape).meta({
  id: 'NewPipeline',
  description:
    '`id`, `version`, `by` and `createdAt` are ignored, so what was read can be sent back',
})

export const CatalogueEntry = z
  .object({
    name: z.string(),
    gives: z.enum(['text', 'sections', 'type', 'fields', 'data']),
    paid: z.boolean(),
    description: z.string().nullable(),
    settings: z
      .record(z.string(), Value)
      .nullable()
      .meta({ description: "The JSON Schema of a step's `with`, where the entry has one to show" }),
  })
  .meta({ id: 'CatalogueEntry' })

export const Starter = z
  .object({ id: z.string(), pipeline: Pipeline, dossierType: z.union([DossierType, z.null()]) })
  .meta({ id: 'Starter' })
