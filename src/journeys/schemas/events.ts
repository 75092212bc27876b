import { z } from 'zod'
import { Id, Time, Value } from '../../server/schemas/common.ts'

export const OutcomeName = z
  .enum(['enrolled', 'duplicate', 'filtered', 'paused'])
  .meta({ id: 'JourneyOutcomeName' })

export const Outcome = z
  .object({
    journey: z.string(),
    outcome: OutcomeName,
    reason: z
      .enum([
        'repeated_event',
        'same_guest',
        'same_reservation',
        'same_journey',
        'filter',
        'missing_guest_id',
        'missing_reservation_id',
        'paused',
      ])
      .nullable()
      .meta({ description: 'Null where it enrolled' }),
    detail: z
      .string()
      .nullable()
      .meta({ description: 'For `filter`, the field that did not match' }),
    enrollment: Id.nullable().meta({ description: 'The one made, or the one that absorbed it' }),
  })
  .meta({ id: 'JourneyOutcome', description: 'What an event did in a journey that it triggers.' })

export type Outcome = z.output<typeof Outcome>

export const Recorded = z
  .object({
    id: z.string(),
    repeated: z.boolean().meta({ description: 'Its id was seen before, so it was ignored' }),
    outcomes: z.array(Outcome),
  })
  .meta({ id: 'RecordedEvent' })

export type Recorded = z.output<typeof Recorded>

const eventFields = {
  type: z.string(),
  property: z.string(),
  guest: z.string().nullable(),
  reservation: z.string().nullable(),
  occurredAt: Time,
  receivedAt: Time,
}

export const StoredEvent = z
  .object({
    id: z.string(),
    ...eventFields,
    data: Value,
    silent: z.boolean().meta({ description: 'It came in a file that was to start no journeys' }),
    outcomes: z.array(Outcome),
  })
  .meta({ id: 'StoredEvent' })

export const StoredOutcome = Outcome.extend({
  event: z.string(),
  ...eventFields,
  guestName: z.string().nullable(),
}).meta({ id: 'StoredOutcome' })
