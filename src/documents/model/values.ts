import { RE2JS } from 're2js'
import { z } from 'zod'
import { toError } from '../../core/errors.ts'
import { filledText } from '../../server/schemas/common.ts'
import { LIMITS } from './limits.ts'

/** The id of a type or field. It has no dot, since a rule names a field as `invoice.date`. */
export const Key = z
  .string()
  .regex(
    /^[A-Za-z][\w-]{0,63}$/,
    'Give up to 64 letters, digits, dashes and underscores, starting with a letter',
  )
  .refine((key) => !(key in Object.prototype), 'That word is reserved. Choose another')

export const Phrase = filledText(200).trim()

/** Tenants write patterns, so they run on RE2, whose time is linear in the text. */
export function compilePattern(source: string): RE2JS {
  return RE2JS.compile(source, RE2JS.CASE_INSENSITIVE)
}

export const Pattern = filledText(LIMITS.pattern)
  .superRefine((source, context) => {
    try {
      compilePattern(source)
    } catch (error) {
      context.addIssue(
        `Give a pattern in RE2 syntax, without lookaround: ${toError(error).message}`,
      )
    }
  })
  .meta({ description: 'A regular expression in RE2 syntax. Letter case is ignored' })

/** A check for an array whose items each need an `id` of their own. */
export function uniqueIds(items: readonly { id: string }[], context: z.RefinementCtx): void {
  items.forEach(({ id }, index) => {
    if (items.findIndex((other) => other.id === id) === index) return
    context.addIssue({ code: 'custom', path: [index, 'id'], message: `"${id}" is used twice` })
  })
}
