import { z } from 'zod'
import { Id, Time, Value } from '../../server/schemas/common.ts'
import { FAULTS } from '../model/faults.ts'
import { DOUBTS } from '../model/field.ts'
import { FILE_TYPES } from '../model/page.ts'

export const STATUSES = [
  'queued',
  'processing',
  'in_review',
  'completed',
  'failed',
  'withdrawn',
  'erased',
] as const

export const Status = z.enum(STATUSES).meta({ id: 'DocumentStatus' })

export const CAUSES = [
  'uploaded',
  'replaced',
  'reprocessed',
  'section_reprocessed',
  'corrected',
  'accepted',
  'withdrawn',
  'erased',
] as const

export const Failure = z
  .object({
    code: z.enum([...FAULTS, 'step_failed', 'cancelled']),
    message: z.string(),
    section: z.string().optional().meta({ description: 'The id of the first that failed' }),
    step: z.string().optional().meta({ description: 'The entry of the catalogue' }),
  })
  .meta({ id: 'DocumentFailure' })

export const Question = z
  .object({ cause: z.enum(['missing', 'doubtful', 'unclassified']), field: z.string().optional() })
  .meta({ id: 'DocumentQuestion' })

export const Warning = z
  .object({
    code: z.enum(['unreadable_page', 'optional_step_failed']),
    message: z.string(),
    page: z.int().optional(),
    step: z.string().optional(),
  })
  .meta({ id: 'DocumentWarning' })

const Signature = z.object({ by: z.string(), at: Time })

export const FieldValue = z
  .object({
    value: z
      .string()
      .nullable()
      .meta({ description: 'Null if it is missing, or would be a guess' }),
    currency: z.string().optional(),
    confidence: z.number(),
    text: z.string().optional().meta({ description: 'As it is written on the page' }),
    page: z.int().optional(),
    box: z
      .array(z.number())
      .length(4)
      .optional()
      .meta({ description: "Left, top, width and height, as shares of the page's image" }),
    doubt: z.enum(DOUBTS).optional(),
    options: z.array(z.string()).optional().meta({ description: 'The values that it could be' }),
    corrected: Signature.optional(),
    accepted: Signature.optional(),
  })
  .meta({ id: 'FieldValue' })

export const Section = z
  .object({
    id: z.string(),
    pages: z.array(z.int()).meta({ description: 'Every page of it' }),
    status: z.enum(['processing', 'in_review', 'completed', 'failed']),
    type: z.string().nullable(),
    typeCorrected: Signature.optional(),
    runId: Id.nullable(),
    fields: z
      .record(z.string(), FieldValue)
      .meta({ description: 'Those that were found or given' }),
    data: z.record(z.string(), Value).meta({ description: 'What other entries gave, by entry' }),
    questions: z.array(Question).meta({ description: 'What keeps it in review' }),
    warnings: z.array(Warning),
    error: z.union([Failure, z.null()]),
  })
  .meta({ id: 'DocumentSection' })

/** Without values, so that the copy kept for an `Idempotency-Key` has none. */
export const DocumentSummary = z
  .object({
    id: Id,
    status: Status,
    position: z.int().nullable().meta({
      description: "While queued: among the tenant's, from 1. Past 1,000 it is only a lower bound",
    }),
    pages: z.int().nullable(),
    pagesDone: z.int(),
    version: z.int(),
    pipeline: z.string(),
    pipelineVersion: z.int(),
    dossier: z.string().nullable(),
    request: Id.nullable(),
    runId: Id.nullable(),
    effectId: Id.nullable().meta({
      description: 'The paid call in doubt that holds it up, until a person settles it',
    }),
    error: z.union([Failure, z.null()]),
    createdAt: Time,
    updatedAt: Time,
  })
  .meta({ id: 'DocumentSummary' })

const name = z.string().nullable().meta({ description: "Its first file's" })

export const ListedDocument = DocumentSummary.extend({
  name,
  types: z.array(z.string()).meta({ description: "Its sections', without repeats" }),
}).meta({ id: 'ListedDocument' })

export const Document = DocumentSummary.extend({
  name,
  files: z.array(z.object({ name: z.string(), type: z.enum(FILE_TYPES), size: z.int() })),
  sections: z.array(Section),
  taskId: Id.nullable().meta({ description: 'The open task of a document in review' }),
  newestVersion: z.int(),
}).meta({ id: 'Document' })

export const DocumentVersion = z
  .object({
    version: z.int(),
    cause: z.enum(CAUSES),
    status: Status,
    pipeline: z.string(),
    pipelineVersion: z.int(),
    runId: Id.nullable(),
    by: z.string(),
    note: z.string().nullable(),
    at: Time,
  })
  .meta({ id: 'DocumentVersion' })

export type Status = z.output<typeof Status>
export type Cause = (typeof CAUSES)[number]
export type Failure = z.output<typeof Failure>
export type Question = z.output<typeof Question>
export type Warning = z.output<typeof Warning>
export type FieldValue = z.output<typeof FieldValue>
export type Section = z.output<typeof Section>
