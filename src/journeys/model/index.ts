export type { Guest, GuestEvent, Reservation } from './event.ts'
export {
  canonicalStatus,
  eventSchema,
  guestSchema,
  internationalPhone,
  reservationSchema,
} from './event.ts'
export type { Facts } from './facts.ts'
export { type Journey, journeySchema } from './journey.ts'
export type { EmailStep, MessageStep, SmsStep, WebhookStep, WhatsappStep } from './messages.ts'
export { type Property, parseMailbox, propertySchema } from './property.ts'
export { type Sample, type Simulation, sampleSchema, simulationSchema } from './simulation.ts'
export type { BranchStep, SplitStep, Step, WaitForEventStep, WaitStep } from './steps.ts'
export { stepSchema } from './steps.ts'
export { allSteps, findStep, isMessage, pathsOf, stepsOfPath } from './tree.ts'
export { type Condition, type Dedupe, dedupeSchema, type Trigger } from './trigger.ts'
export { durationMs, EVENT_TYPES, LIMITS, slug } from './values.ts'
