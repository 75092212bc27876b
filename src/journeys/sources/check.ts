import { AddressRefused } from '../../engine/effects/guard.ts'
import { Problem } from '../../server/http/problem.ts'
import type { Host } from '../../server/module.ts'
import type { Resolved } from './presets.ts'
import type { StoredSource } from './store.ts'

function refuse(field: string, code: string, message: string): never {
  throw new Problem('invalid', `${field}: ${message}`, [{ field, code, message }])
}

/** That the settings, with their preset, are enough to get a reservation. */
export function checkSource({ guard }: Host, settings: Resolved): void {
  const { webhook, request, fields, property } = settings
  const need = (value: unknown, field: string, message: string): void => {
    if (!value) refuse(field, 'required', message)
  }
  const id = webhook.reservationId ?? (request.url ? undefined : fields.reservationId)
  need(id, 'webhook.reservationId', "Say where a notice has the reservation's id.")
  need(fields.arrival, 'fields.arrival', 'Say where the reservation has its arrival.')
  need(fields.departure, 'fields.departure', 'Say where the reservation has its departure.')
  const place = property ?? webhook.property ?? fields.property
  need(place, 'property', 'Give the property, or say where a notice names it.')
  if (Object.keys(request).length === 0) return
  need(
    request.url?.includes('{id}'),
    'request.url',
    "Give a URL with {id} for the reservation's id.",
  )
  if (request.auth === 'header') need(request.header, 'request.header', 'Name the header.')
  if (request.auth === 'oauth') need(request.tokenUrl, 'request.tokenUrl', 'Give the token URL.')
  if (request.auth === 'oauth' || request.auth === 'basic') {
    need(request.clientId, 'request.clientId', 'Give the client id, or the user name.')
  }
  for (const field of ['url', 'tokenUrl'] as const) {
    const url = request[field] && new URL(request[field])
    try {
      if (url)
        guard.checkLiteral(url.hostname, Number(url.port || (url.protocol === 'http:' ? 80 : 443)))
    } catch (error) {
      if (!(error instanceof AddressRefused)) throw error
      refuse(`request.${field}`, 'address_refused', error.message)
    }
  }
}

/** The sealed secret to store. One that is kept never follows a request to another host. */
export function sealSecret(
  { secrets }: Host,
  { request }: Resolved,
  secret: string | undefined,
  old: StoredSource | undefined,
): string | null {
  if ((request.auth ?? 'none') === 'none') {
    if (secret !== undefined) refuse('request.auth', 'required', 'Say how the secret is sent.')
    return null
  }
  if (secret !== undefined) return secrets.seal(secret)
  const hosts = ({ auth, url, tokenUrl }: Resolved['request']): string =>
    [auth, ...[url, tokenUrl].map((each) => each && new URL(each).origin)].join()
  if (old?.secret && hosts(old.settings.request) === hosts(request)) return old.secret
  return refuse('secret', 'required', 'Give the secret. It is needed again when the host changes.')
}
