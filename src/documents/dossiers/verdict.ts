import type { FieldValue } from '../schemas/documents.ts'
import { checkerOf } from './checks.ts'
import { DOSSIER_LIMITS, type DossierType, type Rule } from './dossier-type.ts'
import { messageOf } from './messages.ts'
import { areSame } from './same.ts'
import {
  type Code,
  type Evidence,
  type Judgement,
  type Missing,
  OUTCOMES,
  type Place,
  type Reason,
} from './schemas.ts'

/** A section of a known type, with its values. */
export interface Exhibit extends Place {
  type: string
  fields: Record<string, FieldValue>
}

export const fieldsOf = (rule: Rule): string[] =>
  rule.check === 'equal' ? [...new Set(rule.fields)] : [rule.field]

export function judge(
  { rules, bands }: DossierType,
  facts: { exhibits: Exhibit[]; missing: Missing[]; today: string },
): Judgement {
  const { exhibits, missing, today } = facts
  const reasons = rules.map((rule) => reasonOf(rule, exhibits, today))
  const complete = missing.length === 0
  const score = rules.length === 0 && complete ? 1 : scoreOf(reasons)
  const as = (verdict: Judgement['verdict'], basis: Judgement['basis']): Judgement => ({
    ...{ complete, missing, score },
    ...{ verdict, basis, reasons },
  })
  if (reasons.some(({ knockOut, outcome }) => knockOut && outcome === 'failed')) {
    return as('rejected', 'knock_out')
  }
  if (!complete) return as(null, 'incomplete')
  if (reasons.some(({ outcome }) => outcome === 'doubtful')) return as('review', 'doubt')
  if (score === null) return as('review', 'no_rule_applies')
  if (score >= bands.approve) return as('approved', 'score')
  return as(score < bands.reject ? 'rejected' : 'review', 'score')
}

function scoreOf(reasons: Reason[]): number | null {
  const weigh = (some: Reason[]): number => some.reduce((sum, { weight }) => sum + weight, 0)
  const applied = reasons.filter(({ outcome }) => outcome !== 'skipped')
  if (applied.length === 0) return null
  if (weigh(applied) === 0) return 1
  const share = weigh(applied.filter(({ outcome }) => outcome === 'passed')) / weigh(applied)
  // Weights such as 0.1 and 0.7 must not miss a band by their last binary digit.
  return Number(share.toFixed(12))
}

function reasonOf(rule: Rule, exhibits: Exhibit[], today: string): Reason {
  const fields = fieldsOf(rule)
  const evidence = evidenceFor(rule, exhibits, today)
  const code = codeOf(rule, evidence)
  const deciding = evidence.filter((each) => each.code === code)
  const [first] = deciding
  const isOfAll = !first || code === 'passed' || code === 'different'
  const { id, name, check, weight, knockOut } = rule
  return {
    ...{ rule: id, ...(name && { name }), check, fields, weight, knockOut },
    outcome: OUTCOMES[code],
    code,
    message: messageOf(rule, code, isOfAll ? fields.join(', ') : `${first.type}.${first.field}`),
    evidence: [...new Set([...deciding, ...evidence])].slice(0, DOSSIER_LIMITS.evidence),
  }
}

function evidenceFor(rule: Rule, exhibits: Exhibit[], today: string): Evidence[] {
  const check = checkerOf(rule, today)
  const read = fieldsOf(rule).flatMap((path) => {
    const [type, field] = path.split('.') as [string, string]
    return exhibits
      .filter((exhibit) => exhibit.type === type)
      .map(({ fields, ...place }) => {
        const value = Object.hasOwn(fields, field) ? fields[field] : undefined
        return { value, evidence: { ...place, field, code: check(value) } }
      })
  })
  if (rule.check === 'equal') {
    const sure = read.filter(({ evidence }) => evidence.code === 'passed')
    if (!areSame(sure.map(({ value }) => value as FieldValue & { value: string }))) {
      for (const { evidence } of sure) evidence.code = 'different'
    }
  }
  return read.map(({ evidence }) => evidence)
}

function codeOf(rule: Rule, evidence: Evidence[]): Code {
  if (evidence.length === 0) return 'no_document'
  if (rule.check === 'equal' && evidence.length === 1) return 'nothing_to_compare'
  const [passed, failed, doubtful] = ['passed', 'failed', 'doubtful'].map(
    (outcome) => evidence.find(({ code }) => OUTCOMES[code] === outcome)?.code,
  )
  if (rule.check !== 'equal' && rule.documents === 'any') {
    return (doubtful ?? passed ?? failed) as Code
  }
  // A knock-out that fails on sure values fails whatever the doubtful ones turn out to be.
  return (rule.knockOut ? (failed ?? doubtful) : (doubtful ?? failed)) ?? 'passed'
}
