import { canonicalStatus } from '../model/event.ts'
import type { Facts } from '../model/facts.ts'
import { FIELDS, readField, type Scope, scopeOf } from '../model/fields.ts'
import type { Condition } from '../model/trigger.ts'

const NUMBER = /^-?\d{1,15}(\.\d+)?$/

const isAbsent = (value: unknown): boolean => value === undefined || value === null || value === ''

function plain(value: unknown): string | undefined {
  if (isAbsent(value) || typeof value === 'object') return undefined
  return String(value).trim().normalize().toLowerCase()
}

/** A spreadsheet gives every number as text. */
export function asNumber(value: unknown): number | undefined {
  if (typeof value === 'number') return value
  return typeof value === 'string' && NUMBER.test(value.trim()) ? Number(value) : undefined
}

function equals(field: string, actual: unknown, wanted: unknown): boolean {
  if (Array.isArray(actual)) return actual.some((item) => equals(field, item, wanted))
  // Two texts are compared as text, so that room "007" is not room "7".
  if (typeof actual === 'number' || typeof wanted === 'number') {
    return asNumber(actual) === asNumber(wanted)
  }
  if (FIELDS.get(field) === 'time') return order(field, actual, wanted) === 0
  const left = plain(actual)
  const right = plain(wanted)
  if (left === undefined || right === undefined) return false
  if (field === 'reservation.status') return left === canonicalStatus(String(wanted))
  if (field === 'guest.language') return `${left}-`.startsWith(`${right.replaceAll('_', '-')}-`)
  return left === right
}

/** NaN, which fails every comparison, when the two have no order. */
function order(field: string, actual: unknown, wanted: unknown): number {
  if (FIELDS.get(field) === 'time') return Date.parse(String(actual)) - Date.parse(String(wanted))
  const numbers = [asNumber(actual), asNumber(wanted)]
  if (numbers.some((number) => number !== undefined)) return Number(numbers[0]) - Number(numbers[1])
  const left = plain(actual)
  const right = plain(wanted)
  if (left === undefined || right === undefined) return Number.NaN
  return Number(left > right) - Number(left < right)
}

function contains(field: string, actual: unknown, wanted: unknown): boolean {
  if (Array.isArray(actual)) return equals(field, actual, wanted)
  const part = plain(wanted)
  return part !== undefined && (plain(actual)?.includes(part) ?? false)
}

function holds({ field, op, value }: Condition, scope: Scope): boolean {
  const actual = readField(scope, field)
  switch (op) {
    case 'eq':
    case 'in':
      return [value].flat().some((wanted) => equals(field, actual, wanted))
    case 'ne':
    case 'notIn':
      return ![value].flat().some((wanted) => equals(field, actual, wanted))
    case 'gt':
      return order(field, actual, value) > 0
    case 'gte':
      return order(field, actual, value) >= 0
    case 'lt':
      return order(field, actual, value) < 0
    case 'lte':
      return order(field, actual, value) <= 0
    case 'contains':
      return contains(field, actual, value)
    case 'notContains':
      return !contains(field, actual, value)
    case 'exists':
      return !isAbsent(actual)
    case 'notExists':
      return isAbsent(actual)
  }
}

export function firstUnmet(filter: Condition[] | undefined, facts: Facts): Condition | undefined {
  if (!filter?.length) return undefined
  const scope = scopeOf(facts)
  return filter.find((condition) => !holds(condition, scope))
}

export function matches(filter: Condition[] | undefined, facts: Facts): boolean {
  return firstUnmet(filter, facts) === undefined
}
