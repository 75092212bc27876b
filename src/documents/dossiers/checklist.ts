import type { Requirement } from './dossier-type.ts'
import type { ChecklistItem, Missing, Request } from './schemas.ts'

export type Found = ChecklistItem['found'][number]

const typesOf = ({ type, anyOf = [] }: Requirement): string[] => (type ? [type] : anyOf)

/**
 * Gives each section to one requirement at most, so that as many as possible are met. The narrowest
 * choose first, so what is left missing is the easiest to provide.
 */
export function checklistOf(requires: Requirement[], sections: Found[]): ChecklistItem[] {
  const items = requires.map((wanted) => ({ wanted, types: typesOf(wanted), found: [] as Found[] }))
  const spare = new Map(items.flatMap(({ types }) => types.map((type) => [type, [] as Found[]])))
  for (const section of sections.toReversed()) spare.get(section.type)?.push(section)

  /** A spare section of one of these types, or one whose holder can make do with another. */
  function take(types: string[], tried: Set<string>): Found | undefined {
    const untried = types.filter((type) => !tried.has(type))
    for (const type of untried) {
      tried.add(type)
      const section = spare.get(type)?.pop()
      if (section) return section
    }
    for (const holder of items) {
      const held = holder.found.findIndex(({ type }) => untried.includes(type))
      const other = held >= 0 && take(holder.types, tried)
      if (other) return holder.found.splice(held, 1, other)[0]
    }
    return undefined
  }

  for (const { wanted, types, found } of items.toSorted(
    (a, b) => a.types.length - b.types.length,
  )) {
    while (found.length < wanted.count) {
      const section = take(types, new Set())
      if (!section) break
      found.push(section)
    }
  }
  return items.map(({ wanted, found }) => ({ ...wanted, found }))
}

export function missingOf(
  checklist: ChecklistItem[],
  requests: Pick<Request, 'id' | 'type' | 'status'>[],
): Missing[] {
  return [
    ...checklist
      .map(({ found, ...wanted }) => ({ ...wanted, count: wanted.count - found.length }))
      .filter(({ count }) => count > 0),
    ...requests
      .filter(({ status }) => status === 'open')
      .map(({ id, type }) => ({ ...(type && { type }), count: 1, request: id })),
  ]
}
