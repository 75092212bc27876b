import { CertezaError } from '../core/errors.ts'
import { checkInteger, checkOneOf, checkOptions } from '../core/options.ts'
import { bareHost } from '../engine/effects/guard-rules.ts'

export interface SmtpSettings {
  host: string
  port: number
  /** TLS from the first byte, rather than by STARTTLS. */
  secure: boolean
  login?: { user: string; pass: string }
  requireTLS?: boolean
  ignoreTLS?: boolean
  /** What we call ourselves in EHLO. */
  name?: string
  maxConnections: number
}

export const DEFAULT_CONNECTIONS = 10

/** Never quotes the URL, which holds a password. */
export function parseSmtpUrl(what: string, text: string | URL): SmtpSettings {
  const unusable = new CertezaError(
    'invalid_option',
    `${what} cannot be used. Give smtp://user:password@host:587 or smtps://user:password@host:465, ` +
      'with characters such as @, /, # and % in the user or password percent-encoded.',
  )
  const url = URL.parse(String(text))
  const secure = url?.protocol === 'smtps:'
  if (!url || (!secure && url.protocol !== 'smtp:')) throw unusable
  // A path or a fragment, or an @ in the query, is what is left of a password that was not encoded.
  if (url.pathname.length > 1 || url.hash || url.search.includes('@')) throw unusable
  // Only http's parser puts a name in ASCII and an address, however it is spelt, in its usual form.
  const host = URL.parse(`http://${url.hostname}`)?.hostname
  const [user, pass] = [url.username, url.password].map(decode)
  if (!host || url.port === '0' || user === undefined || pass === undefined) throw unusable
  if (!user !== !pass) throw unusable

  const query = Object.fromEntries(url.searchParams)
  checkOptions(what, query, ['requireTLS', 'ignoreTLS', 'maxConnections', 'name'])
  const flag = (name: string): boolean | undefined =>
    query[name] === undefined
      ? undefined
      : checkOneOf(`${name} in ${what}`, query[name], ['true', 'false']) === 'true'
  const connections = Number(query.maxConnections ?? DEFAULT_CONNECTIONS)
  return {
    host: bareHost(host),
    port: Number(url.port) || (secure ? 465 : 587),
    secure,
    login: user ? { user, pass } : undefined,
    requireTLS: flag('requireTLS'),
    ignoreTLS: flag('ignoreTLS'),
    name: query.name,
    maxConnections: checkInteger(`maxConnections in ${what}`, connections, 1, 100),
  }
}

function decode(text: string): string | undefined {
  try {
    return decodeURIComponent(text)
  } catch {
    return undefined
  }
}
