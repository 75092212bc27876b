import { z } from 'zod'
import { type Duration, toTimerMs } from '../../core/duration.ts'
import { toError } from '../../core/errors.ts'
import { filledText } from '../../server/schemas/common.ts'
import { LIMITS } from './limits.ts'
import { Key, Pattern, Phrase, uniqueIds } from './values.ts'

export const FIELD_TYPES = ['text', 'date', 'money', 'number', 'curp', 'rfc', 'clabe'] as const

export const Field = z
  .strictObject({
    id: Key,
    name: Phrase.optional().meta({ description: 'For people. Default: its first label' }),
    type: z.enum(FIELD_TYPES).default('text'),
    labels: z.array(Phrase).max(LIMITS.phrases).default([]),
    pattern: Pattern.optional(),
    description: filledText(1000).optional().meta({ description: 'For a model' }),
    required: z.boolean().default(false),
  })
  .meta({ id: 'DocumentField' })

export const DocumentType = z
  .strictObject({
    id: Key,
    name: Phrase.optional().meta({ description: 'For people. Default: its id' }),
    keywords: z.array(Phrase).max(LIMITS.phrases).default([]),
    description: filledText(1000).optional().meta({ description: 'For a model' }),
    fields: z.array(Field).max(LIMITS.fields).superRefine(uniqueIds).default([]),
  })
  .meta({ id: 'DocumentType' })

const Span = z.union([z.number(), z.string().max(20)]).superRefine((value, context) => {
  try {
    toTimerMs('It', value as Duration)
  } catch (error) {
    context.addIssue(toError(error).message)
  }
}) as z.ZodType<Duration>

export const PipelineStep = z
  .strictObject({
    use: filledText(64).meta({ description: 'An entry of the catalogue' }),
    optional: z.boolean().optional().meta({ description: 'Its failure is only recorded' }),
    retry: z
      .strictObject({
        attempts: z.int().min(1).max(100).optional(),
        delay: Span.optional(),
        factor: z.number().min(1).max(10).optional(),
        maxDelay: Span.optional(),
      })
      .optional(),
    timeout: Span.optional(),
    with: z
      .record(z.string(), z.unknown())
      .optional()
      .meta({ description: "The entry's settings" }),
  })
  .meta({ id: 'PipelineStep' })

const Locale = z
  .string()
  .max(50)
  .refine(isKnownLocale, 'Give a locale such as "es-MX" or "en-US"')
  .meta({ description: 'Settles dates and amounts that could be read two ways' })

function isKnownLocale(tag: string): boolean {
  try {
    return Intl.NumberFormat.supportedLocalesOf(tag).length > 0
  } catch {
    return false
  }
}

export const LANGUAGES = ['spa', 'eng'] as const

export const STANDARD_STEPS = [
  { use: 'split' },
  { use: 'read-text' },
  { use: 'ocr' },
  { use: 'classify' },
  { use: 'extract' },
  { use: 'thumbnail', optional: true },
]

/** Its steps are checked against the catalogue apart, since users add to that. */
export const Pipeline = z
  .strictObject({
    languages: z
      .array(z.string().regex(/^[a-z]{3}(_[a-z]{3,4})?$/, 'Give a code such as "spa" or "eng"'))
      .min(1)
      .max(5)
      .default([...LANGUAGES]),
    locale: Locale.optional(),
    types: z.array(DocumentType).max(LIMITS.types).superRefine(uniqueIds).default([]),
    steps: z.array(PipelineStep).min(1).max(LIMITS.steps).default(STANDARD_STEPS),
    reviewUnclassified: z
      .boolean()
      .default(false)
      .meta({ description: 'A section of no known type puts its document in review' }),
  })
  .meta({ id: 'Pipeline' })

export type Field = z.output<typeof Field>
/** All of a field that bears on its value. */
export type FieldOutline = Omit<Field, 'name' | 'required'>
export type DocumentType = z.output<typeof DocumentType>
export type PipelineStep = z.output<typeof PipelineStep>
export type Pipeline = z.output<typeof Pipeline>
