import { z } from 'zod'
import { Id, Time } from '../../server/schemas/common.ts'
import { OutcomeName } from './events.ts'

export const EnrollmentStatus = z
  .enum(['active', 'completed', 'failed', 'exited', 'stopped'])
  .meta({
    id: 'EnrollmentStatus',
    description: 'One that has `failed` went on to its end, but some message was never sent.',
  })

export const VisitStatus = z
  .enum(['waiting', 'passed', 'sending', 'sent', 'skipped', 'failed', 'in_doubt', 'abandoned'])
  .meta({
    id: 'VisitStatus',
    description: '`abandoned` is a doubt that a person closed unsettled.',
  })

export type EnrollmentStatus = z.output<typeof EnrollmentStatus>
export type VisitStatus = z.output<typeof VisitStatus>

export const Visit = z
  .object({
    step: z.string(),
    type: z.string(),
    status: VisitStatus,
    reason: z
      .string()
      .nullable()
      .meta({ description: 'A code: why it waits, was skipped or failed' }),
    detail: z.string().nullable().meta({ description: 'The error of a failure or a doubt' }),
    path: z
      .string()
      .nullable()
      .meta({ description: "A branch's index, otherwise, onEvent or onTimeout" }),
    effect: Id.nullable().meta({ description: 'Of a message that failed or was in doubt' }),
    delivery: z.string().nullable().meta({ description: "Twilio's last status" }),
    until: Time.nullable(),
    enteredAt: Time,
    endedAt: Time.nullable(),
  })
  .meta({ id: 'Visit', description: 'What became of an enrollment at one step.' })

const Action = z
  .object({
    action: z.enum(['stop', 'move', 'rerun']),
    by: z.string(),
    note: z.string().optional(),
    at: Time,
    from: z.int().optional(),
    to: z.int().optional(),
    evenIfLate: z.boolean().optional(),
  })
  .meta({ id: 'EnrollmentAction' })

export type Action = z.output<typeof Action>

export const Enrollment = z
  .object({
    id: Id,
    journey: z.string(),
    version: z.int(),
    property: z.string(),
    guest: z.string().nullable(),
    guestName: z.string().nullable(),
    reservation: z.string().nullable(),
    event: z.string(),
    runId: Id,
    status: EnrollmentStatus,
    reason: z.string().nullable().meta({ description: 'A code: why it ended early' }),
    steps: z.array(Visit),
    actions: z.array(Action),
    createdAt: Time,
    endedAt: Time.nullable(),
  })
  .meta({ id: 'Enrollment' })

const Counts = z.record(z.string(), z.int())

export const StepStats = z
  .object({
    step: z.string(),
    entered: z.int(),
    waiting: z.int().meta({ description: 'Those being sent too' }),
    passed: z.int(),
    sent: z.int(),
    skipped: z.int(),
    failed: z.int(),
    inDoubt: z.int(),
    abandoned: z.int(),
    reasons: Counts.meta({ description: 'The skips, by reason' }),
    paths: Counts.meta({ description: 'How many took each way out of a fork' }),
  })
  .meta({ id: 'StepStats' })

export const Stats = z
  .object({
    enrollments: z.record(EnrollmentStatus, z.int()),
    outcomes: z.record(OutcomeName, z.int()),
    steps: z.array(StepStats),
  })
  .meta({ id: 'JourneyStats' })
