import { parse, serialize } from 'hono/utils/cookie'
import { Problem } from '../http/problem.ts'
import type { Credential } from './access.ts'

const COOKIE = 'certeza_session'

export function cookieOf({ headers }: Request): string | undefined {
  return parse(headers.get('cookie') ?? '', COOKIE)[COOKIE]
}

export function sessionCookie(value: string, seconds: number, baseUrl: string): string {
  const { protocol, pathname } = new URL(baseUrl)
  return serialize(COOKIE, value, {
    httpOnly: true,
    sameSite: 'Strict',
    secure: protocol === 'https:',
    path: pathname,
    maxAge: seconds,
  })
}

export function credentialOf(request: Request, baseUrl: string): Credential {
  const header = request.headers.get('authorization')
  const key = header?.match(/^bearer +(\S+)$/i)?.[1]
  if (key) return { kind: 'key', secret: key }
  // A proxy in front may add a Basic header of its own to the console's requests.
  const cookie = cookieOf(request)
  if (!cookie) throw new Problem('unauthorized', 'Send a key, as "Authorization: Bearer KEY".')
  refuseCrossSite(request, baseUrl)
  return { kind: 'cookie', secret: cookie }
}

/** SameSite is not enough: another port of this host, or a sibling subdomain, is the same site. */
export function refuseCrossSite({ headers, url }: Request, baseUrl: string): void {
  const site = headers.get('sec-fetch-site')
  const origin = headers.get('origin')
  const ownHosts = [url, baseUrl].map((own) => new URL(own).host)
  // Browsers leave Sec-Fetch-Site out over plain HTTP, except to localhost.
  const isOwn = site
    ? site === 'same-origin' || site === 'none'
    : origin === null || ownHosts.includes(URL.parse(origin)?.host ?? '')
  if (!isOwn) {
    throw new Problem('forbidden', "Another site's page may not use a console session. Send a key.")
  }
}
