import { z } from 'zod'
import { Name, Note, text } from '../../server/schemas/common.ts'
import { LIMITS } from '../model/limits.ts'
import { Key } from '../model/values.ts'

const version = z
  .int()
  .min(1)
  .optional()
  .meta({ description: 'The version that you saw. It is a 409 if there is a newer one' })

export const Remark = z.strictObject({ note: Note.optional() })

export const Reprocessing = Remark.extend({
  pipeline: Name.optional().meta({ description: "Default: the document's own" }),
})

export const Acceptance = Remark.extend({ version })

const GivenValue = z.strictObject({
  value: text(LIMITS.value)
    .nullable()
    .meta({ description: "Read by the pipeline's locale. Null says that the document has none" }),
  currency: z
    .string()
    .regex(/^[A-Z]{3}$/, 'Give a code such as "MXN"')
    .optional(),
})

export const Correction = Remark.extend({
  version,
  type: Key.nullable()
    .optional()
    .meta({ description: 'Another type has the section read again. Null is none of them' }),
  fields: z
    .record(Key, GivenValue)
    .refine((fields) => Object.keys(fields).length <= LIMITS.fields, 'No type has so many fields')
    .optional(),
})
  .refine(
    ({ type, fields = {} }) => type !== undefined || Object.keys(fields).length > 0,
    'Give a type, or at least one field',
  )
  .meta({ id: 'Correction' })

export type Correction = z.output<typeof Correction>
