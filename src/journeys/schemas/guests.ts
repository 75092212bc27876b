import { z } from 'zod'
import { Time, Value } from '../../server/schemas/common.ts'
import { Enrollment, Visit } from './enrollments.ts'
import { StoredEvent } from './events.ts'

const words = z.string().optional()
const attributes = z.record(z.string(), Value).optional()

export const Consent = z.strictObject({
  marketing: z.boolean().optional(),
  transactional: z.boolean().optional(),
})

export const Guest = z
  .object({
    id: z.string(),
    email: words,
    phone: words,
    firstName: words,
    lastName: words,
    language: words,
    consent: Consent.optional().meta({ description: 'As it applies, an unsubscription included' }),
    attributes,
    unsubscribedAt: Time.nullable(),
    createdAt: Time,
    updatedAt: Time,
  })
  .meta({ id: 'Guest' })

export const Reservation = z
  .object({
    id: z.string(),
    property: z.string(),
    guest: z.string().nullable(),
    guestName: z.string().nullable(),
    status: words,
    arrival: words,
    departure: words,
    room: words,
    roomType: words,
    source: words,
    adults: z.int().optional(),
    children: z.int().optional(),
    total: z.number().optional(),
    currency: words,
    attributes,
    updatedAt: Time,
  })
  .meta({ id: 'Reservation' })

const TimelineEntry = z
  .discriminatedUnion('kind', [
    z.object({ kind: z.literal('event'), at: Time, event: StoredEvent }),
    z.object({
      kind: z.literal('step'),
      at: Time,
      journey: z.string(),
      enrollment: z.string(),
      visit: Visit,
    }),
  ])
  .meta({ id: 'TimelineEntry' })

export const GuestFile = Guest.extend({
  reservations: z.array(Reservation),
  enrollments: z.array(Enrollment),
  timeline: z.array(TimelineEntry).meta({ description: 'Newest first' }),
}).meta({ id: 'GuestFile' })
