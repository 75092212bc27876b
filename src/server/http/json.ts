import { types } from 'node:util'

const DEEPEST = 200
// A stored value takes at most 1 MiB, but may refer to one part of itself any number of times.
const MOST_REPEATED_CHARACTERS = 32_000_000
const CHARACTERS_PER_VALUE = 8
const LONGEST_ID = 40
const TOO_LARGE = '[too large to show]'

/** Any value that the engine can store, as JSON text. */
export function toJson(value: unknown): string {
  const above = new Set<object>()
  const seen = new Set<object | string>()
  let repeated = 0

  function plain(value: unknown, isRepeat: boolean): unknown {
    if (isRepeat) repeated += CHARACTERS_PER_VALUE
    if (typeof value === 'string') return shownText(value, isRepeat)
    if (typeof value === 'bigint') return String(value)
    if (typeof value !== 'object' || value === null || value instanceof Date) return value
    if (above.has(value)) return '[circular]'
    const again = isRepeat || seen.has(value)
    if (above.size >= DEEPEST || (again && repeated > MOST_REPEATED_CHARACTERS)) return TOO_LARGE
    seen.add(value)
    above.add(value)
    const result = contentOf(value, (inner) => plain(inner, again))
    above.delete(value)
    return result
  }

  function shownText(text: string, isRepeat: boolean): string {
    if (isRepeat || seen.has(text)) repeated += text.length
    if (text.length <= LONGEST_ID) return text
    if (seen.has(text) && repeated > MOST_REPEATED_CHARACTERS) return TOO_LARGE
    seen.add(text)
    return text
  }

  return JSON.stringify(plain(value, false)) ?? 'null'
}

function contentOf(value: object, plain: (inner: unknown) => unknown): unknown {
  // By its values: a sparse array may be billions of holes long.
  if (Array.isArray(value)) return Object.values(value).map(plain)
  if (value instanceof Set) return [...value].map(plain)
  if (value instanceof Map) {
    const hasTextKeys = [...value.keys()].every((key) => typeof key === 'string')
    return plain(hasTextKeys ? Object.fromEntries(value) : [...value])
  }
  if (ArrayBuffer.isView(value)) {
    return plain(Buffer.from(value.buffer, value.byteOffset, value.byteLength).toString('base64'))
  }
  if (types.isAnyArrayBuffer(value)) return plain(Buffer.from(value))
  if (value instanceof Error) {
    const { name, message, cause } = value
    return { name, message, cause: cause instanceof Error ? plain(cause) : undefined }
  }
  if (value instanceof RegExp || value instanceof URL || value instanceof URLSearchParams) {
    return String(value)
  }
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, plain(inner)]))
}

/** Undoes `toJson` for an edited copy of `original`: what was a Date there is a Date again. */
export function restoreLike(original: unknown, json: unknown): unknown {
  if (typeof json === 'string') {
    if (original instanceof Date && !Number.isNaN(Date.parse(json))) return new Date(json)
    if (typeof original === 'bigint' && /^-?\d{1,1000}$/.test(json)) return BigInt(json)
    if (Buffer.isBuffer(original)) return Buffer.from(json, 'base64')
    if (original instanceof Uint8Array) return new Uint8Array(Buffer.from(json, 'base64'))
    if (original instanceof URL) return URL.parse(json) ?? json
  }
  if (typeof json !== 'object' || json === null) return json
  if (Array.isArray(json)) {
    const before: unknown[] = Object(original)[Symbol.iterator] ? [...(original as unknown[])] : []
    const items = json.map((item, at) => restoreLike(before[at] ?? before[0], item))
    if (original instanceof Map && items.every(Array.isArray)) return new Map(items as never)
    return original instanceof Set ? new Set(items) : items
  }
  const entries = Object.entries(json).map(([key, inner]): [string, unknown] => [
    key,
    restoreLike(original instanceof Map ? original.get(key) : Object(original)[key], inner),
  ])
  return original instanceof Map ? new Map(entries) : Object.fromEntries(entries)
}
