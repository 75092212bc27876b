import { z } from 'zod'
import { filledText, Id, Note, Time } from '../../server/schemas/common.ts'
import { Key, Phrase } from '../model/values.ts'
import { CAUSES, Status } from '../schemas/documents.ts'
import { DOSSIER_LIMITS, DossierType } from './dossier-type.ts'

/** Of a dossier, or of a dossier type. */
export const DossierId = z
  .string()
  .regex(
    /^[A-Za-z0-9][\w.-]{0,127}$/,
    'Give up to 128 letters, digits, dots, dashes and underscores, such as "loan-17"',
  )

export const NewPath = z.object({ id: DossierId })

export const StoredDossierType = DossierType.extend({
  id: z.string(),
  version: z.int(),
  by: z.string().nullable(),
  createdAt: Time,
}).meta({ id: 'StoredDossierType' })

export const VERDICTS = ['approved', 'rejected', 'review'] as const
export const CHOICES = ['accept', 'reject'] as const

/** Each code of a reason, and its outcome. */
export const OUTCOMES = {
  passed: 'passed',
  missing: 'failed',
  no_match: 'failed',
  not_a_number: 'failed',
  wrong_currency: 'failed',
  too_low: 'failed',
  too_high: 'failed',
  not_a_date: 'failed',
  too_old: 'failed',
  expired: 'failed',
  different: 'failed',
  doubtful_value: 'doubtful',
  unknown_currency: 'doubtful',
  future_date: 'doubtful',
  no_document: 'skipped',
  nothing_to_compare: 'skipped',
} as const

export type Code = keyof typeof OUTCOMES

const Code = z.enum(Object.keys(OUTCOMES) as [Code]).meta({ id: 'DossierReasonCode' })
const Verdict = z.enum(VERDICTS).nullable()
const Place = z.object({ document: Id, version: z.int(), section: z.string() })

const Evidence = Place.extend({ type: z.string(), field: z.string(), code: Code }).meta({
  id: 'DossierEvidence',
})

const Reason = z
  .object({
    rule: z.string(),
    name: z.string().optional(),
    check: z.enum(['present', 'matches', 'range', 'maxAge', 'notExpired', 'equal']),
    fields: z.array(z.string()).meta({ description: 'As the rule names them' }),
    weight: z.number(),
    knockOut: z.boolean(),
    outcome: z.enum(['passed', 'failed', 'doubtful', 'skipped']),
    code: Code,
    message: z.string(),
    evidence: z
      .array(Evidence)
      .meta({ description: `Up to ${DOSSIER_LIMITS.evidence}, those that decided it first` }),
  })
  .meta({ id: 'DossierReason' })

const wanted = {
  type: z.string().optional(),
  anyOf: z.array(z.string()).optional(),
  name: z.string().optional(),
}

const Missing = z
  .object({
    ...wanted,
    count: z.int().meta({ description: 'How many more' }),
    request: Id.optional().meta({ description: 'If it is a request that is open' }),
  })
  .meta({ id: 'DossierMissing' })

const ChecklistItem = z
  .object({ ...wanted, count: z.int(), found: z.array(Place.extend({ type: z.string() })) })
  .meta({ id: 'DossierChecklistItem' })

export const Judgement = z
  .object({
    complete: z.boolean(),
    missing: z.array(Missing),
    score: z.number().nullable().meta({ description: 'From 0 to 1. Null if no rule applies yet' }),
    verdict: Verdict,
    basis: z
      .enum(['knock_out', 'incomplete', 'doubt', 'no_rule_applies', 'score'])
      .meta({ description: 'What gave the verdict' }),
    reasons: z.array(Reason).meta({ description: 'One for each rule' }),
  })
  .meta({ id: 'DossierJudgement' })

const Decision = z
  .object({
    choice: z.enum(CHOICES),
    by: z.string(),
    note: z.string().nullable(),
    at: Time,
    version: z.int().meta({ description: 'The version judged' }),
  })
  .meta({ id: 'DossierDecision' })

export const Review = Judgement.extend({
  number: z.int(),
  version: z.int(),
  typeVersion: z.int(),
  runId: Id,
  at: Time,
  decision: z.union([Decision, z.null()]),
}).meta({ id: 'DossierReview' })

export const Request = z
  .object({
    id: Id,
    type: z.string().nullable(),
    description: z.string().nullable(),
    status: z.enum(['open', 'fulfilled', 'cancelled']),
    document: Id.nullable().meta({ description: 'The one that fulfils it' }),
    by: z.string(),
    createdAt: Time,
    closedAt: Time.nullable(),
  })
  .meta({ id: 'DossierRequest' })

export const DossierSummary = z
  .object({
    id: z.string(),
    type: z.string(),
    typeVersion: z.int().meta({ description: 'The newest when it last changed or was reviewed' }),
    name: z.string().nullable(),
    version: z.int(),
    complete: z.boolean(),
    missing: z.array(Missing),
    reviewPending: z.boolean().meta({ description: 'It has changed since its last review' }),
    score: z.number().nullable(),
    verdict: Verdict.meta({ description: 'Null while a review is pending, like the score' }),
    decision: z.union([Decision, z.null()]).meta({ description: 'On that verdict' }),
    runId: Id.nullable().meta({ description: 'The last run that was started to review it' }),
    createdAt: Time,
    updatedAt: Time,
    erasedAt: Time.nullable(),
  })
  .meta({ id: 'DossierSummary' })

const Held = z
  .object({
    id: Id,
    name: z.string().nullable(),
    version: z.int(),
    status: Status,
    types: z.array(z.string().nullable()).meta({ description: 'One for each section' }),
    request: Id.nullable(),
    at: Time,
  })
  .meta({ id: 'DossierDocument' })

export const Dossier = DossierSummary.extend({
  checklist: z.array(ChecklistItem).meta({ description: 'One for each requirement' }),
  documents: z.array(Held).meta({ description: 'The versions that are filed' }),
  pending: z.array(Held).meta({ description: 'Those in line, processing, in review or failed' }),
  requests: z.array(Request),
  reviews: z
    .array(Review)
    .meta({ description: `The last ${DOSSIER_LIMITS.reviews}, oldest first` }),
  taskId: Id.nullable().meta({ description: 'The open task of a verdict of `review`' }),
}).meta({ id: 'Dossier' })

export const HistoryEntry = z
  .object({
    number: z.int(),
    event: z.enum([
      'created',
      'filed',
      'unfiled',
      'requested',
      'request_fulfilled',
      'request_reopened',
      'request_cancelled',
      'review_asked',
      'reviewed',
      'decided',
      'erased',
    ]),
    version: z.int().meta({ description: "The dossier's. `filed` and `unfiled` make a new one" }),
    by: z.string().nullable(),
    at: Time,
    document: Id.optional(),
    documentVersion: z.int().optional(),
    cause: z.enum(CAUSES).optional(),
    request: Id.optional(),
    review: z.int().optional().meta({ description: 'Its number' }),
    verdict: Verdict.optional(),
    choice: z.enum(CHOICES).optional(),
    note: z.string().optional(),
  })
  .meta({ id: 'DossierHistoryEntry' })

export const NewDossier = z.strictObject({
  type: DossierId,
  name: Phrase.nullable().optional().meta({ description: 'For people. Left out, it stays' }),
})

export const NewRequest = z
  .strictObject({ type: Key.optional(), description: filledText(1000).trim().optional() })
  .refine(({ type, description }) => type !== undefined || description !== undefined, {
    error: 'Give a "type", a "description" or both',
  })

export const NewDecision = z.strictObject({
  choice: z.enum(CHOICES),
  version: z.int().min(0).meta({ description: 'The version that you looked at' }),
  note: Note.optional(),
})

export type Place = z.output<typeof Place>
export type Evidence = z.output<typeof Evidence>
export type Reason = z.output<typeof Reason>
export type Missing = z.output<typeof Missing>
export type ChecklistItem = z.output<typeof ChecklistItem>
export type Judgement = z.output<typeof Judgement>
export type Decision = z.output<typeof Decision>
export type Review = z.output<typeof Review>
export type Request = z.output<typeof Request>
export type DossierSummary = z.output<typeof DossierSummary>
export type Dossier = z.output<typeof Dossier>
export type HistoryEntry = z.output<typeof HistoryEntry>
