import { z } from 'zod'
import { eventType, LIMITS, text } from './values.ts'

const scalar = z.union([text(500), z.number(), z.boolean()])

const conditionSchema = z
  .strictObject({
    field: text(200).meta({ description: 'Such as reservation.status or guest.attributes.tier.' }),
    op: z.enum([
      'eq',
      'ne',
      'gt',
      'gte',
      'lt',
      'lte',
      'in',
      'notIn',
      'contains',
      'notContains',
      'exists',
      'notExists',
    ]),
    value: z.union([...scalar.options, z.array(scalar).max(200)]).optional(),
  })
  .meta({ id: 'Condition', description: 'A test of one field. Letter case does not matter.' })

/** All of them must hold. */
export const filterSchema = z.array(conditionSchema).max(LIMITS.conditions)

const hours = z
  .number()
  .positive()
  .max(LIMITS.days * 24)

export const dedupeSchema = z
  .discriminatedUnion('mode', [
    z
      .strictObject({
        mode: z.literal('window'),
        hours,
        scope: z.enum(['guest', 'journey']).optional(),
      })
      .meta({
        id: 'WindowRule',
        description: 'One enrollment per guest in the window, or one in all with scope "journey".',
      }),
    z
      .strictObject({ mode: z.literal('entity'), entity: z.enum(['reservation', 'guest']), hours })
      .meta({
        id: 'EntityRule',
        description: 'One enrollment per id of the entity in the window.',
      }),
  ])
  .meta({ id: 'DuplicateRule', description: 'When a new event id counts as the same fact.' })

export const triggerSchema = z
  .strictObject({
    event: eventType,
    filter: filterSchema.optional(),
    dedupe: dedupeSchema.optional(),
  })
  .meta({
    id: 'JourneyTrigger',
    description: 'What enrolls a guest. With no "dedupe", only a repeated event id is a duplicate.',
  })

export type Condition = z.infer<typeof conditionSchema>
export type Trigger = z.infer<typeof triggerSchema>
