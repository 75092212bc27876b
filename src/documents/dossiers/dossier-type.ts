import { z } from 'zod'
import { isTimeZone } from '../../core/time-zone.ts'
import { text } from '../../server/schemas/common.ts'
import { Key, Pattern, Phrase, uniqueIds } from '../model/values.ts'
import { compareDecimals, DECIMAL } from './decimal.ts'

export const DOSSIER_LIMITS = {
  requirements: 50,
  /** Of one requirement. */
  count: 100,
  rules: 100,
  /** Of one dossier, not counting those withdrawn or erased. */
  documents: 500,
  requests: 100,
  /** Of one reason. */
  evidence: 20,
  /** In one response. */
  reviews: 20,
} as const

const name = Phrase.optional().meta({ description: 'For people' })

export const Requirement = z
  .strictObject({
    type: Key.optional(),
    anyOf: z.array(Key).min(1).max(50).optional().meta({ description: 'In place of `type`' }),
    count: z.int().min(1).max(DOSSIER_LIMITS.count).default(1),
    name,
  })
  .refine(({ type, anyOf }) => (type === undefined) !== (anyOf === undefined), {
    error: 'Give either "type" or "anyOf"',
  })
  .meta({ id: 'DossierRequirement' })

const FieldPath = z
  .string()
  .regex(
    /^[A-Za-z][\w-]{0,63}\.[A-Za-z][\w-]{0,63}$/,
    'Give a document type and one of its fields, as in "invoice.date"',
  )

const Bound = z
  .union([z.number(), z.string().max(100).regex(DECIMAL, 'Give a number such as "1234.50"')])
  .optional()
  .meta({ description: 'Included' })

const weighted = {
  id: Key,
  name,
  weight: z.number().min(0).max(1000).default(1),
  knockOut: z.boolean().default(false).meta({ description: 'Its failure rejects the dossier' }),
}

const ofOneField = {
  ...weighted,
  field: FieldPath,
  documents: z
    .enum(['all', 'any'])
    .optional()
    .meta({ description: 'How many documents of the type must pass. Default: all' }),
}

const Range = z
  .strictObject({
    ...ofOneField,
    check: z.literal('range'),
    min: Bound,
    max: Bound,
    currency: z
      .string()
      .regex(/^[A-Z]{3}$/, 'Give a currency code such as "MXN"')
      .optional(),
  })
  .refine(({ min, max }) => min !== undefined || max !== undefined, {
    path: ['min'],
    error: 'Give "min", "max" or both',
  })
  .refine(
    ({ min, max }) => min === undefined || max === undefined || compareDecimals(min, max) <= 0,
    {
      path: ['max'],
      error: 'Give no less than "min"',
      when: ({ issues }) => issues.length === 0,
    },
  )

export const Rule = z
  .discriminatedUnion('check', [
    z.strictObject({ ...ofOneField, check: z.literal('present') }),
    z.strictObject({ ...ofOneField, check: z.literal('matches'), pattern: Pattern }),
    Range,
    z.strictObject({ ...ofOneField, check: z.literal('maxAge'), days: z.int().min(0).max(50_000) }),
    z.strictObject({ ...ofOneField, check: z.literal('notExpired') }),
    z.strictObject({
      ...weighted,
      check: z.literal('equal'),
      fields: z.array(FieldPath).min(1).max(20),
    }),
  ])
  .meta({ id: 'DossierRule' })

const Share = z.number().min(0).max(1)

export const DossierType = z
  .strictObject({
    name,
    requires: z.array(Requirement).max(DOSSIER_LIMITS.requirements).default([]),
    rules: z.array(Rule).max(DOSSIER_LIMITS.rules).superRefine(uniqueIds).default([]),
    bands: z
      .strictObject({
        approve: Share.meta({ description: 'This score or more is approved' }),
        reject: Share.meta({ description: 'A score under this is rejected' }),
      })
      .refine(({ approve, reject }) => reject <= approve, {
        path: ['reject'],
        error: 'Give no more than "approve"',
      })
      .default({ approve: 0.85, reject: 0.4 }),
    timeZone: text(64)
      .refine(isTimeZone, 'Give a time zone such as "America/Mexico_City"')
      .optional()
      .meta({ description: 'Where "today" is. Default: UTC' }),
  })
  .meta({ id: 'DossierType' })

export type Requirement = z.output<typeof Requirement>
export type Rule = z.output<typeof Rule>
export type DossierType = z.output<typeof DossierType>
