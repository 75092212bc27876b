import { z } from 'zod'

/** Text that PostgreSQL stores as it is. */
export function text(longest: number): z.ZodString {
  return z
    .string()
    .max(longest)
    .refine((value) => value.isWellFormed() && !value.includes('\0'), {
      message: 'It holds a NUL character or half of a surrogate pair',
    })
}

export function filledText(longest: number): z.ZodString {
  return text(longest).regex(/\S/, 'It is empty')
}

export const Name = filledText(255)
export const Note = text(10_000).trim()
export const Id = z.uuid()
/** In a response. */
export const Time = z.iso.datetime()
/** In a request. */
export const Instant = z.iso.datetime({ offset: true }).transform((text) => new Date(text))
export const Value = z.unknown().meta({ description: 'Any JSON value' })
/** In a query. */
export const Flag = z.enum(['true', 'false']).transform((word) => word === 'true')

export const ErrorInfo = z
  .object({
    name: z.string(),
    message: z.string(),
    cause: z.unknown().optional().meta({ description: 'The error behind it, in the same shape' }),
  })
  .meta({ id: 'Error' })

export const PageQuery = z.object({
  limit: z.coerce.number().int().min(1).max(1000).optional(),
  cursor: text(2000).optional().meta({ description: 'The `next` of the page before' }),
})

export function pageOf<Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{ items: z.ZodArray<Item>; next: z.ZodNullable<z.ZodString> }> {
  return z.object({ items: z.array(item), next: z.string().nullable() })
}

/** JSON has no `undefined`, and these fields are always there. */
export function withNulls<Item extends object>(item: Item, ...fields: (keyof Item)[]): Item {
  return { ...item, ...Object.fromEntries(fields.map((field) => [field, item[field] ?? null])) }
}

export function mapPage<Item, Shown>(
  { items, next }: { items: Item[]; next: string | null },
  show: (item: Item) => Shown,
): { items: Shown[]; next: string | null } {
  return { items: items.map(show), next }
}
