import { z } from 'zod'
import { PageQuery } from '../../server/schemas/common.ts'

export const NumberedQuery = PageQuery.extend({
  cursor: z
    .string()
    .regex(/^\d{1,9}$/, 'Give the `next` of an earlier page of the same list')
    .optional()
    .meta({ description: 'The `next` of the page before' }),
})

export const versionQuery = (
  first: 0 | 1,
): z.ZodObject<{ version: z.ZodOptional<z.ZodCoercedNumber> }> =>
  z.object({
    version: z.coerce
      .number()
      .int()
      .min(first)
      .max(999_999_999)
      .optional()
      .meta({ description: 'Default: the newest' }),
  })
