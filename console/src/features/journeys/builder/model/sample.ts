import { allSteps } from '../../model/tree.ts'
import type { Condition, Definition } from '../../model/types.ts'

/** What the simulation's form holds, by field: `{ 'guest.firstName': 'Ana' }`. */
export type Answers = Record<string, Condition['value']>

const STATUS_AT = new Map([
  ['guest.checked_in', 'checked_in'],
  ['guest.checked_out', 'checked_out'],
  ['reservation.cancelled', 'cancelled'],
])

export function usualAnswers(event: string, language: string, now: Date): Answers {
  const inDays = (days: number): string =>
    new Date(now.getTime() + days * 86_400_000).toISOString().slice(0, 10)
  return {
    'reservation.arrival': inDays(14),
    'reservation.departure': inDays(17),
    'reservation.status': STATUS_AT.get(event) ?? 'confirmed',
    'guest.language': language,
    'guest.consent.marketing': true,
    'guest.firstName': 'Ana',
    'guest.lastName': 'García',
    'guest.email': 'ana@guest.example',
    'guest.phone': '+34600000000',
    'reservation.room': '204',
    'reservation.adults': 2,
    'reservation.total': 486,
    'reservation.currency': 'EUR',
  }
}

/** The others are worked out from these, or belong to the hotel. */
const SETTABLE = /^(guest\.(?!fullName$)|reservation\.(?!nights$)|event\.data\.).*[^.]$/

/** The fields that decide a guest's way through this journey. */
export function decidingFields({ trigger, exit, steps }: Definition): string[] {
  const forks = allSteps(steps).flatMap((step) =>
    step.type === 'branch' ? step.branches.flatMap(({ when }) => when) : [],
  )
  return [...(trigger.filter ?? []), ...forks, ...(exit?.when ?? [])]
    .map(({ field }) => field)
    .filter((field) => SETTABLE.test(field))
}

type Tree = Record<string, unknown>

function withValue(tree: Tree, [key = '', ...rest]: string[], value: unknown): Tree {
  const inner = Object.hasOwn(tree, key) && typeof tree[key] === 'object' ? tree[key] : {}
  return { ...tree, [key]: rest.length > 0 ? withValue(inner as Tree, rest, value) : value }
}

/** As the API takes them: `{ guest, reservation, data }`. */
export function sampleOf(answers: Answers): Tree {
  return Object.entries(answers)
    .filter(([, value]) => value !== undefined && value !== '')
    .reduce<Tree>(
      (tree, [field, value]) => withValue(tree, field.replace(/^event\./, '').split('.'), value),
      { guest: {}, reservation: {} },
    )
}
