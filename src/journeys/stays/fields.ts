import { z } from 'zod'
import { boundedRecord, slug, text } from '../model/values.ts'
import { STATUSES } from './words.ts'

/** What a column of a file, or a value from a hotel system, can stand for. */
export const FIELDS = [
  'reservationId',
  'property',
  'status',
  'arrival',
  'departure',
  'name',
  'firstName',
  'lastName',
  'secondLastName',
  'email',
  'phone',
  'language',
  'marketing',
  'guestId',
  'room',
  'roomType',
  'source',
  'adults',
  'children',
  'total',
  'currency',
] as const

export type Field = (typeof FIELDS)[number]
export type Values = Partial<Record<Field, string>>

export const FAULTS = [
  'missing_value',
  'unknown_property',
  'unknown_status',
  'invalid_date',
  'ambiguous_date',
  'departure_before_arrival',
  'stay_too_long',
  'invalid_email',
  'invalid_number',
  'invalid_value',
  'damaged_number',
  'unreadable_text',
] as const

/** Why values are no reservation. It holds none of them, so it can be kept. */
export interface Fault {
  code: (typeof FAULTS)[number]
  field: Field
}

export const FieldName = z.enum(FIELDS).meta({ id: 'ReservationField' })

export const PropertyWords = boundedRecord(text(200), slug, 500).meta({
  description: 'From their names or ids of properties to ours',
})

export const StatusWords = boundedRecord(text(200), z.enum(STATUSES), 500).meta({
  description: 'From their words for a status to ours, beyond those that are recognised',
})
