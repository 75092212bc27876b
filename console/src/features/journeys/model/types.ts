import type { Schema } from '../../../api/types.ts'

export type Definition = Schema<'JourneyDefinition'>
export type Journey = Schema<'Journey'>
export type Step = Schema<'JourneyStep'>
export type StepOf<Type extends Step['type']> = Extract<Step, { type: Type }>
export type MessageStep = StepOf<'email' | 'sms' | 'whatsapp' | 'webhook'>
export type Condition = Schema<'Condition'>
export type Dedupe = Schema<'DuplicateRule'>
export type Finding = Schema<'JourneyFinding'> & { isError: boolean }

/** The server's, which refuses to save a draft that passes one. */
export const LIMITS = {
  steps: 100,
  depth: 5,
  branches: 10,
  conditions: 20,
  translations: 20,
  days: 3650,
  name: 200,
  subject: 500,
  body: 50_000,
  sms: 1600,
  url: 2000,
}
