import type { Field, Rule } from '../data.ts'
import { fieldsOf, type Names } from '../names.ts'

export const CHECKS = ['present', 'maxAge', 'notExpired', 'range', 'equal', 'matches'] as const

export type Check = Rule['check']

/** The kinds of field that a check can judge. The others take any. */
const KINDS: Partial<Record<Check, Field['type'][]>> = {
  maxAge: ['date'],
  notExpired: ['date'],
  range: ['money', 'number'],
}

export const pathsFor = (check: Check, { types }: Names): string[] =>
  types.flatMap(({ id, fields = [] }) =>
    fields
      .filter(({ type }) => KINDS[check]?.includes(type) ?? true)
      .map((field) => `${id}.${field.id}`),
  )

/** Keeps what the two checks have in common, and the field if the new one can judge it. */
export function withCheck(rule: Rule, check: Check, names: Names): Rule {
  const { id, name, weight, knockOut } = rule
  const common = { id, name, weight, knockOut }
  const fields = fieldsOf(rule).filter((path) => pathsFor(check, names).includes(path))
  if (check === 'equal') return { ...common, check, fields }
  const one = {
    ...common,
    field: fields[0] ?? '',
    documents: 'documents' in rule ? rule.documents : undefined,
  }
  if (check === 'maxAge') return { ...one, check, days: 90 }
  return check === 'matches' ? { ...one, check, pattern: '' } : { ...one, check }
}
