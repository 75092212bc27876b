export type { Guest, GuestEvent, Reservation } from './event.ts'
export {
  canonicalStatus,
  eventSchema,
  internationalPhone,
} from './event.ts'
export type { Facts } from './facts.ts'
export { type Journey, journeySchema } from './journey.ts'
export type { EmailStep, MessageStep } from './messages.ts'
export { type Property, parseMailbox, propertySchema } from './property.ts'
export { type Sample, sampleSchema, simulationSchema } from './simulation.ts'
export type { Step, WaitForEventStep, WaitStep } from './steps.ts'
export { stepSchema } from './steps.ts'
export { allSteps, findStep, isMessage, stepsOfPath } from './tree.ts'
export { dedupeSchema, type Trigger } from './trigger.ts'
export { durationMs, LIMITS, slug } from './values.ts'
