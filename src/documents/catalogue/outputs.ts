import { z } from 'zod'
import { DOUBTS, isSure } from '../model/field.ts'
import { LIMITS } from '../model/limits.ts'
import type { Gives } from './entry.ts'

const LETTER_ASPECT = 8.5 / 11
const LARGEST_DATA = 1024 * 1024

const Box = z.tuple([z.number(), z.number(), z.number(), z.number()])
const Confidence = z.number().min(0).max(1)
const Value = z.string().transform((text) => text.slice(0, LIMITS.value))

const Reading = z
  .object({
    value: Value.nullable(),
    currency: z.string().length(3).optional(),
    confidence: Confidence,
    text: Value.optional(),
    page: z.int().min(1).optional(),
    box: Box.optional(),
    doubt: z.enum(DOUBTS).optional(),
    options: z.array(Value).optional(),
  })
  // So that readers of the result need look only at `doubt`.
  .transform((reading) => ({
    ...reading,
    doubt: isSure(reading) ? undefined : (reading.doubt ?? 'unclear'),
  }))

const OUTPUTS: Record<Gives, z.ZodType> = {
  text: z
    .object({
      words: z.array(z.object({ text: z.string(), box: Box, confidence: Confidence })),
      state: z.enum(['read', 'blank', 'uncovered', 'unreadable']).optional(),
      aspect: z.number().positive().default(LETTER_ASPECT),
      angle: z.number().default(0),
    })
    .transform((page) => ({
      ...page,
      state: page.state ?? (page.words.length > 0 ? 'read' : 'unreadable'),
    })),
  sections: z
    .array(z.array(z.int().min(1)).min(1))
    .refine((all) => new Set(all.flat()).size === all.flat().length, 'A page is in two sections'),
  type: z.object({ type: z.string().nullable(), confidence: Confidence }),
  fields: z.record(z.string(), Reading),
  data: z
    .json()
    .optional()
    .refine((data) => (JSON.stringify(data)?.length ?? 0) <= LARGEST_DATA, 'It is over 1 MiB'),
}

/** A result as it is stored. One that was paid for is stored even if it is of no use. */
export type Stored<Output = unknown> = { output: Output; invalid?: undefined } | { invalid: string }

export function checkOutput(gives: Gives, output: unknown): Stored {
  const { success, data, error } = OUTPUTS[gives].safeParse(output)
  if (success) return { output: data }
  // The keys of data are the entry's own, and may come from the document.
  const [{ path, message }] = error.issues as [z.core.$ZodIssue]
  return {
    invalid: gives === 'data' ? message : [path.join('.'), message].filter(Boolean).join(': '),
  }
}
