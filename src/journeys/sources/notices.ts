import { hash } from 'node:crypto'
import { plain } from '../stays/words.ts'
import type { Resolved } from './presets.ts'

export type Picked = Partial<Record<keyof Resolved['fields'], string>>

export interface Notice {
  key: string | null
  type: string | null
  reservation: string | null
  property: string | null
  /** Why it is ignored. */
  reason: 'other_topic' | 'no_reservation' | null
  /** The reservation, where the notice brings it. */
  values?: Picked
}

function valueAt(json: unknown, path: string): unknown {
  const step = (value: unknown, name: string): unknown =>
    typeof value === 'object' && value !== null && Object.hasOwn(value, name)
      ? (value as Record<string, unknown>)[name]
      : undefined
  return path
    .split(/[.[\]]+/)
    .filter(Boolean)
    .reduce(step, json)
}

/** Empty for null, and undefined where there is nothing or no single value. */
function textAt(json: unknown, path: string | undefined): string | undefined {
  const value = path === undefined ? undefined : valueAt(json, path)
  if (value === null) return ''
  // Beyond this, JSON has already lost the last digits.
  if (typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER) return undefined
  return typeof value === 'object' || value === undefined ? undefined : String(value).slice(0, 1000)
}

export function pick(json: unknown, fields: Resolved['fields']): Picked {
  const pairs = Object.entries(fields).map(([field, path]) => [field, textAt(json, path)])
  return Object.fromEntries(pairs.filter(([, text]) => text !== undefined))
}

export function itemsOf(body: unknown, { webhook }: Resolved): unknown[] {
  const items = (webhook.items && valueAt(body, webhook.items)) ?? body
  return Array.isArray(items) ? items : [items]
}

export function readNotice(item: unknown, { webhook, request, fields }: Resolved): Notice {
  function word(path: string | undefined): string | null {
    const text = textAt(item, path)?.trim()
    return text && text.length <= 200 && text.isWellFormed() && !text.includes('\0') ? text : null
  }
  const [id, type] = [word(webhook.id), word(webhook.type)]
  const reservation = word(webhook.reservationId ?? fields.reservationId)
  const { only } = webhook
  const fits = !only || only.values.map(plain).includes(plain(word(only.path) ?? ''))
  // In a URL, an id of dots would climb the path.
  if (!fits || !reservation || /^\.+$/.test(reservation)) {
    const reason = fits ? 'no_reservation' : 'other_topic'
    // Health checks come all day, so those of a kind share a row.
    return { key: `${reason} ${type}`, type, reservation: null, property: null, reason }
  }
  const property = word(webhook.property ?? (request.url ? undefined : fields.property))
  const values = request.url ? undefined : pick(item, fields)
  // The values too, in case what was mapped as the notice's id is the reservation's.
  const key = id && hash('sha256', JSON.stringify([id, type, reservation, values]))
  return { key, type, reservation, property, reason: null, values }
}

/** ISO 8601 with a zone, or seconds or milliseconds since 1970. */
export function timeOf(text: string | undefined): number | undefined {
  if (/^\d{10}(\d{3}|\.\d+)?$/.test(text ?? '')) {
    return Math.round(Number(text) * (Number(text) < 1e10 ? 1000 : 1))
  }
  const ms = /^\d{4}-.*:.*(Z|[+-]\d\d:?\d\d)$/.test(text ?? '') ? Date.parse(text as string) : 0
  return ms > 0 ? ms : undefined
}
