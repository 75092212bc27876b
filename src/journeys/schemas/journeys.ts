import { z } from 'zod'
import { Time } from '../../server/schemas/common.ts'
import { dedupeSchema, journeySchema, slug } from '../model/index.ts'

export const JourneyState = z
  .enum(['draft', 'live', 'paused', 'archived'])
  .meta({ id: 'JourneyState' })

export const JourneySummary = z
  .object({
    id: z.string(),
    name: z.string(),
    property: z.string(),
    family: z.string().meta({ description: 'Shared by a journey and its clones' }),
    state: JourneyState,
    version: z.int().nullable().meta({ description: 'The newest that was published' }),
    revision: z.int().meta({ description: 'Of the draft. It rises with each change' }),
    draftDiffers: z.boolean(),
    event: z.string().meta({ description: 'This and `dedupe` are as published, else as drafted' }),
    dedupe: z.union([dedupeSchema, z.null()]),
    updatedBy: z.string(),
    updatedAt: Time,
    publishedAt: Time.nullable(),
  })
  .meta({ id: 'JourneySummary' })

export const WholeJourney = JourneySummary.extend({
  draft: journeySchema,
  published: z.union([journeySchema, z.null()]),
}).meta({ id: 'Journey' })

export const JourneyVersion = z
  .object({ version: z.int(), by: z.string().nullable(), createdAt: Time, journey: journeySchema })
  .meta({ id: 'JourneyVersion' })

export const Revision = z.int32().min(0).optional().meta({
  description: 'The one that you read, or 0 for a new journey. If it has moved, the answer is 409',
})

export const Ids = z.array(slug).min(1).max(200)
export const VersionQuery = z.coerce
  .number()
  .int()
  .min(1)
  .max(2 ** 31 - 1)
