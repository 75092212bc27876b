import { LRUCache } from 'lru-cache'
import { AddressRefused } from '../../engine/effects/guard.ts'
import { type Host, perHost } from '../../server/module.ts'
import type { Delivery } from './schemas.ts'
import type { StoredSource } from './store.ts'

const LARGEST_REPLY = 2_000_000
const TIMEOUT_MS = 20_000
const PASSING: Delivery['reason'][] = ['unreachable', 'credentials_refused', 'not_found']

/** Its message holds nothing that the hotel system said, since it goes in the journal. */
export class FetchFailed extends Error {
  override name = 'FetchFailed'
  readonly reason: NonNullable<Delivery['reason']>
  readonly detail: string | null
  readonly mayPass: boolean

  constructor(reason: FetchFailed['reason'], status?: number) {
    super(`The reservation was not fetched: ${reason}${status ? ` (HTTP ${status})` : ''}`)
    this.reason = reason
    this.detail = status ? `HTTP ${status}` : null
    this.mayPass = PASSING.includes(reason)
  }
}

/** Requests for a token are shared, and so is the token until shortly before it expires. */
const tokensOf = perHost(
  (host) =>
    new LRUCache<string, string, StoredSource>({
      max: 1000,
      ttl: 60_000,
      ignoreFetchAbort: true,
      async fetchMethod(_key, _stale, { context: source, options }) {
        const reply = await call(host, source.settings.request.tokenUrl as string, {
          method: 'POST',
          headers: {
            authorization: basic(host, source, encodeURIComponent),
            'content-type': 'application/x-www-form-urlencoded',
          },
          body: 'grant_type=client_credentials',
        })
        const { access_token: token, expires_in: seconds } = Object(reply)
        if (typeof token !== 'string') throw new FetchFailed('bad_reply')
        options.ttl = Math.ceil(Math.min(seconds > 0 ? seconds : 60, 86_400) * 900)
        return token
      },
    }),
)

const secretOf = ({ secrets }: Host, { secret }: StoredSource): string =>
  secret === null ? '' : secrets.unseal(secret)

function basic(
  host: Host,
  source: StoredSource,
  encode: (text: string) => string = String,
): string {
  const pair = [source.settings.request.clientId ?? '', secretOf(host, source)].map(encode)
  return `Basic ${Buffer.from(pair.join(':')).toString('base64')}`
}

export async function fetchReservation(
  host: Host,
  source: StoredSource,
  ids: { id: string; property: string | null },
  signal: AbortSignal,
): Promise<unknown> {
  const { url = '', auth = 'none', header = '', tokenUrl, clientId } = source.settings.request
  const address = url.replace(/\{(id|property)\}/g, (_, name: 'id' | 'property') =>
    encodeURIComponent(ids[name] ?? ''),
  )
  const get = (headers: Record<string, string>): Promise<unknown> =>
    call(host, address, { headers: { accept: 'application/json', ...headers } }, signal)
  if (auth === 'none') return get({})
  if (auth === 'basic') return get({ authorization: basic(host, source) })
  if (auth === 'header') return get({ [header]: secretOf(host, source) })
  if (auth === 'bearer') return get({ authorization: `Bearer ${secretOf(host, source)}` })

  const key = JSON.stringify([source.uid, tokenUrl, clientId, source.secret])
  const token = await tokensOf(host).fetch(key, { context: source })
  try {
    return await get({ authorization: `Bearer ${token}` })
  } catch (error) {
    if (Object(error).reason === 'credentials_refused') tokensOf(host).delete(key)
    throw error
  }
}

async function call(
  { guard }: Host,
  url: string,
  init: RequestInit,
  stop?: AbortSignal,
): Promise<unknown> {
  const signal = AbortSignal.any([AbortSignal.timeout(TIMEOUT_MS), ...(stop ? [stop] : [])])
  try {
    const response = await guard.fetch(url, { ...init, signal })
    if (!response.ok) {
      await response.body?.cancel()
      throw new FetchFailed(reasonFor(response.status, init.method === 'POST'), response.status)
    }
    const chunks: Uint8Array[] = []
    let size = 0
    for await (const chunk of response.body ?? []) {
      size += chunk.length
      if (size > LARGEST_REPLY) throw new FetchFailed('bad_reply')
      chunks.push(chunk)
    }
    return JSON.parse(new TextDecoder().decode(Buffer.concat(chunks)))
  } catch (error) {
    if (error instanceof FetchFailed) throw error
    if (error instanceof AddressRefused) throw new FetchFailed('address_refused')
    throw new FetchFailed(error instanceof SyntaxError ? 'bad_reply' : 'unreachable')
  }
}

function reasonFor(status: number, isForToken: boolean): FetchFailed['reason'] {
  // OAuth answers 400 to a wrong client secret.
  if (status === 401 || status === 403 || (status === 400 && isForToken))
    return 'credentials_refused'
  if (status === 404) return 'not_found'
  return status >= 500 || status === 408 || status === 429 ? 'unreachable' : 'bad_reply'
}
