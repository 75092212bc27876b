import { z } from 'zod'
import { eventSchema } from './event.ts'
import { boundedRecord, LIMITS, slug, text } from './values.ts'

const { guest, reservation, data, occurredAt } = eventSchema.shape

export const sampleSchema = z
  .strictObject({
    guest,
    reservation,
    data,
    at: occurredAt.unwrap().optional().meta({
      description:
        'When the event comes. Default: 15:00 on arrival for a check-in, 11:00 on departure for a check-out, else now.',
    }),
    paths: boundedRecord(slug, text(20), LIMITS.steps).optional().meta({
      description: 'By step id: "onEvent" for an awaited event that comes, or a split\'s index.',
    }),
  })
  .meta({ id: 'JourneySample', description: 'A made-up guest and stay. Both have defaults.' })

const entrySchema = z
  .object({
    stepId: z.string(),
    type: z.string(),
    at: z.iso.datetime(),
    localTime: z.string().meta({ description: 'At the property: 2027-03-01T16:04+01:00.' }),
    outcome: z.enum(['sent', 'skipped', 'failed', 'exited', 'waited', 'branched']),
    reason: z.string().optional(),
    detail: z.string().optional(),
    path: z.string().optional(),
    message: z
      .object({
        to: z.string().optional(),
        language: z.string().optional(),
        subject: z.string().optional(),
        text: z.string().optional(),
        html: z.string().optional(),
        template: z.string().optional(),
        variables: z.record(z.string(), z.string()).optional(),
        url: z.string().optional(),
        body: z.string().optional(),
      })
      .optional(),
  })
  .meta({ id: 'SimulatedStep', description: 'What one step would do. A wait shows its end.' })

export const simulationSchema = z
  .object({
    trigger: z.object({
      outcome: z.enum(['enrolled', 'filtered']),
      reason: z.string().optional(),
      field: z.string().optional(),
      at: z.iso.datetime(),
      localTime: z.string(),
    }),
    timeZone: z.string(),
    items: z.array(entrySchema),
  })
  .meta({ id: 'JourneySimulation', description: 'What a guest would get. Nothing is sent.' })

export type Sample = z.infer<typeof sampleSchema>
export type SimulatedStep = z.infer<typeof entrySchema>
export type Simulation = z.infer<typeof simulationSchema>
