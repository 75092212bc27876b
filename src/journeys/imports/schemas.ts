import { z } from 'zod'
import { Id, Time } from '../../server/schemas/common.ts'
import { slug, text } from '../model/values.ts'
import { DATE_ORDERS } from '../stays/dates.ts'
import { FAULTS, FieldName, PropertyWords, StatusWords } from '../stays/fields.ts'

export const Order = z.enum(DATE_ORDERS)

export const ENROLL =
  'Whether its changes start journeys. By default they do, except in the first import of a property.'

export const Settings = z
  .strictObject({
    columns: z
      .partialRecord(FieldName, text(200))
      .meta({ description: 'For each field, its column' }),
    property: slug.nullable().meta({ description: 'For rows that name none' }),
    properties: PropertyWords,
    statuses: StatusWords,
    dateOrder: Order.nullable().meta({ description: 'Needed only if the file does not show it' }),
    enroll: z.boolean().nullable().meta({ description: ENROLL }),
  })
  .meta({ id: 'ImportSettings' })

export type Settings = z.output<typeof Settings>

export const Import = z
  .object({
    id: Id,
    name: z.string().nullable(),
    status: z.enum(['draft', 'loading', 'completed', 'failed', 'cancelled', 'expired']),
    settings: Settings,
    rows: z.object({
      total: z.int(),
      done: z.int(),
      created: z.int(),
      updated: z.int(),
      unchanged: z.int(),
      failed: z.int(),
    }),
    enrolled: z.int().meta({ description: 'The enrollments that it made' }),
    properties: z.array(z.string()).meta({ description: 'Those that it loaded rows for' }),
    silent: z.array(z.string()).meta({ description: 'Those of them where it enrolls nobody' }),
    runId: Id.nullable(),
    by: z.string(),
    createdAt: Time,
    endedAt: Time.nullable(),
  })
  .meta({ id: 'Import', description: 'A file of reservations.' })

export type Import = z.output<typeof Import>

export const RowError = z
  .object({
    line: z.int(),
    code: z.enum([
      ...FAULTS,
      'unclosed_quote',
      'too_many_cells',
      'too_few_cells',
      'repeated_reservation',
    ]),
    field: z.union([FieldName, z.null()]),
    column: z.string().nullable(),
    firstLine: z.int().nullable().meta({ description: 'Where a repeated reservation first came' }),
    message: z.string(),
  })
  .meta({ id: 'ImportError', description: 'Why a row was not loaded.' })

export type RowError = z.output<typeof RowError>

const DateExample = z.object({
  line: z.int(),
  text: z.string(),
  dmy: z.string().nullable(),
  mdy: z.string().nullable(),
})

export const Need = z
  .object({
    code: z.enum([
      'missing_column',
      'missing_property',
      'ambiguous_date_order',
      'mixed_date_order',
      'wrong_date_order',
    ]),
    field: z.union([FieldName, z.null()]),
    examples: z.array(DateExample),
    message: z.string(),
  })
  .meta({ id: 'ImportNeed', description: 'What must be settled before an import can start.' })

export type Need = z.output<typeof Need>

const Word = z.object({ text: z.string(), means: z.string().nullable() })
const Shown = z.string().nullable()

export const Preview = z
  .object({
    settings: Settings,
    columns: z.array(z.object({ name: z.string(), example: Shown })),
    missing: z.array(Need),
    dateOrder: Order.nullable().meta({ description: 'As given, or as the file shows' }),
    dateQuestion: z
      .object({ mixed: z.boolean(), examples: z.array(DateExample) })
      .nullable()
      .meta({ description: 'Null unless the order is for a person to say' }),
    properties: z.array(Word).meta({ description: 'What the property column holds' }),
    statuses: z.array(Word),
    firstFor: z
      .array(z.string())
      .meta({ description: 'Properties that it is the first import of' }),
    rows: z.array(
      z.object({
        line: z.int(),
        error: z.union([RowError, z.null()]),
        stay: z
          .object({
            ...{ property: z.string(), id: z.string(), status: Shown, arrival: Shown },
            ...{ departure: Shown, firstName: Shown, lastName: Shown, email: Shown, phone: Shown },
          })
          .nullable(),
      }),
    ),
  })
  .meta({ id: 'ImportPreview', description: 'How a draft would be read.' })

export type Preview = z.output<typeof Preview>
