import { z } from 'zod'
import {
  emailStepSchema,
  type MessageStep,
  smsStepSchema,
  stepBase,
  webhookStepSchema,
  whatsappStepSchema,
} from './messages.ts'
import { type Condition, filterSchema } from './trigger.ts'
import { duration, eventType, LIMITS, localTime, text } from './values.ts'

const waitStepSchema = z
  .strictObject({
    ...stepBase,
    type: z.literal('wait'),
    for: duration.optional(),
    until: z
      .strictObject({
        date: z.enum(['reservation.arrival', 'reservation.departure']),
        days: z.int().min(-LIMITS.days).max(LIMITS.days).optional(),
        time: localTime,
      })
      .optional(),
    ifPast: z.enum(['continue', 'skip']).optional().meta({
      description: 'If "until" has passed: go on at once (the default), or skip the next message.',
    }),
  })
  .meta({ id: 'WaitStep', description: 'Waits "for" a duration, or "until" a local time.' })

export type WaitStep = z.infer<typeof waitStepSchema>

export interface WaitForEventStep {
  id: string
  name?: string
  type: 'waitForEvent'
  event: string
  filter?: Condition[]
  timeout: string
  onEvent?: Step[]
  onTimeout?: Step[]
}

export interface BranchStep {
  id: string
  name?: string
  type: 'branch'
  branches: { name?: string; when: Condition[]; steps: Step[] }[]
  otherwise?: Step[]
}

export interface SplitStep {
  id: string
  name?: string
  type: 'split'
  branches: { name?: string; percent: number; steps: Step[] }[]
}

export type Step = MessageStep | WaitStep | WaitForEventStep | BranchStep | SplitStep

const stepList = (): z.ZodType<Step[], Step[]> => z.array(stepSchema).max(LIMITS.steps)
const name = text(200).optional()

const waitForEventStepSchema = z
  .strictObject({
    ...stepBase,
    type: z.literal('waitForEvent'),
    event: eventType,
    filter: filterSchema.optional(),
    timeout: duration,
    get onEvent() {
      return stepList().optional()
    },
    get onTimeout() {
      return stepList().optional()
    },
  })
  .meta({ id: 'WaitForEventStep', description: 'Waits for an event of the same guest or stay.' })

const branchStepSchema = z
  .strictObject({
    ...stepBase,
    type: z.literal('branch'),
    get branches() {
      const branch = z.strictObject({ name, when: filterSchema, steps: stepList() })
      return z.array(branch).max(LIMITS.branches)
    },
    get otherwise() {
      return stepList().optional()
    },
  })
  .meta({
    id: 'BranchStep',
    description: 'Takes the first branch whose conditions all hold, else "otherwise", and rejoins.',
  })

const splitStepSchema = z
  .strictObject({
    ...stepBase,
    type: z.literal('split'),
    get branches() {
      const branch = z.strictObject({ name, percent: z.int().min(0).max(100), steps: stepList() })
      return z.array(branch).max(LIMITS.branches)
    },
  })
  .meta({ id: 'SplitStep', description: 'Takes one branch at random, and rejoins.' })

export const stepSchema: z.ZodType<Step, Step> = z
  .discriminatedUnion('type', [
    emailStepSchema,
    smsStepSchema,
    whatsappStepSchema,
    webhookStepSchema,
    waitStepSchema,
    waitForEventStepSchema,
    branchStepSchema,
    splitStepSchema,
  ])
  .meta({ id: 'JourneyStep', description: 'One step. Its id is unique in the whole journey.' })
