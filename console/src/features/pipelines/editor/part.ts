import { hashKey } from '@tanstack/react-query'
import type { Problem } from '../../../ui/index.ts'

export type Fault = Problem['errors'][number]

/** A place in a draft: what it holds, how to change it, and what the server refused there. */
export interface Part<Value> {
  value: Value
  set(value: Value): void
  /** Dotted, as the server names it. */
  path: string
  /** Here, or anywhere inside. */
  faults: Fault[]
}

const isWithin = (field: string, path: string): boolean =>
  field === path || field.startsWith(`${path}.`)

type Seen<Value> = Omit<Part<Value>, 'set'>

function inside<Value>(parent: Seen<unknown>, key: PropertyKey): Seen<Value> {
  const path = parent.path ? `${parent.path}.${String(key)}` : String(key)
  const value = (parent.value as Record<PropertyKey, Value> | undefined)?.[key] as Value
  return { path, value, faults: parent.faults.filter(({ field }) => isWithin(field, path)) }
}

/** A property. An object that is left with nothing in it is left out. */
export function at<Value, Key extends keyof NonNullable<Value>>(
  parent: Part<Value>,
  key: Key,
): Part<NonNullable<Value>[Key]> {
  return {
    ...inside(parent, key),
    set(value) {
      const changed = { ...parent.value, [key]: value }
      const isEmpty = Object.values(changed).every((each) => each === undefined)
      parent.set((isEmpty ? undefined : changed) as Value)
    },
  }
}

export function itemsOf<Item>(list: Part<Item[] | undefined>): Part<Item>[] {
  const items = list.value ?? []
  return items.map((_, place) => ({
    ...inside(list, place),
    set: (item) => list.set(items.with(place, item)),
  }))
}

/** Whatever the order of their keys. */
export const isSame = (a: unknown, b: unknown): boolean => hashKey([a]) === hashKey([b])

const valueAt = (whole: unknown, field: string): unknown =>
  field
    .split('.')
    .filter(Boolean)
    .reduce((value, key) => (value as Record<string, unknown> | undefined)?.[key], whole)

/** A refusal holds only while its place has the value that was sent, in a list as long as it was. */
export function standingFaults(faults: Fault[], sent: unknown, now: unknown): Fault[] {
  const lengthOf = (whole: unknown, list: string): unknown => valueAt(whole, `${list}.length`)
  return faults.filter(({ field }) => {
    const lists = [...field.matchAll(/\.\d+/g)].map(({ index }) => field.slice(0, index))
    // These are refused for their relation to a neighbour, so changing either one mends them.
    const place = field.replace(/\.(min|max|reject)$/, '')
    return (
      isSame(valueAt(sent, place), valueAt(now, place)) &&
      lists.every((list) => lengthOf(sent, list) === lengthOf(now, list))
    )
  })
}
