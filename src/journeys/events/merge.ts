import { LIMITS } from '../model/index.ts'

type Fields = Record<string, unknown>

/** Data, and for each of its fields the time at which the value was true. */
export interface Stamped<Data> {
  data: Data
  stamps: Record<string, number>
}

const GROUPS = ['consent', 'attributes']

/**
 * Field by field, so that an event which comes late still fills in what newer ones left out. A
 * field that is null is cleared, and its stamp stays to keep older values out. What `isLatest` wins
 * even over a stamp from a clock that runs ahead.
 */
export function merge<Data extends object>(
  known: Stamped<Data> | undefined,
  given: Data,
  at: number,
  isLatest = false,
): Stamped<Data> {
  const stamps = { ...known?.stamps }
  function fold(old: Fields, news: Fields, prefix: string): Fields {
    const merged = { ...old }
    for (const [name, value] of Object.entries(news)) {
      if (value === undefined) continue
      if (prefix === '' && GROUPS.includes(name)) {
        merged[name] = fold((old[name] ?? {}) as Fields, value as Fields, `${name}.`)
      } else if (isLatest || at >= (stamps[prefix + name] ?? 0)) {
        stamps[prefix + name] = Math.max(at, stamps[prefix + name] ?? 0)
        if (value === null) delete merged[name]
        else merged[name] = value
      }
    }
    return merged
  }
  const { id: _, ...news } = given as Fields
  const data = fold((known?.data ?? {}) as Fields, news, '')
  if (news.attributes) trimAttributes(data.attributes as Fields, stamps)
  return { data: data as Data, stamps }
}

/** Ever new names would grow a row without end, so past the limit the oldest go. */
function trimAttributes(attributes: Fields, stamps: Record<string, number>): void {
  const sizeOf = (stamp: string): number =>
    stamp.length + JSON.stringify(attributes[stamp.slice('attributes.'.length)] ?? 0).length
  const newestFirst = Object.keys(stamps)
    .filter((stamp) => stamp.startsWith('attributes.'))
    .sort((a, b) => Number(stamps[b]) - Number(stamps[a]))
  let size = 0
  for (const stamp of newestFirst) {
    size += sizeOf(stamp)
    if (size <= 4 * LIMITS.jsonCharacters) continue
    delete attributes[stamp.slice('attributes.'.length)]
    delete stamps[stamp]
  }
}

/** Text as it is searched: without accents or capitals. */
export function searchable(text: string): string {
  return text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase()
}
