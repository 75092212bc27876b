import { checkFunction, checkInteger, checkOptions } from '../core/options.ts'
import type { EffectContext } from '../engine/effects/definition.ts'
import { describe, type HeadersOption, headersFor } from './http-request.ts'
import { type Reply, readReply } from './reply.ts'
import { checkUrl, type FromInput, type RequestContext } from './request.ts'

export interface HttpLookup<Input, Output> {
  /** Where a GET finds what carries the key. */
  url: FromInput<Input, string | URL>
  /** Picks from the answer's body all that carries the key. Default: the body is that array. */
  matches?(body: Reply['body'], context: RequestContext): readonly Output[]
  /** A status that means "none", such as 404. It is no default, since a wrong URL gets it too. */
  emptyStatus?: number
}

export function httpLookup<Input, Output>(
  what: string,
  lookup: HttpLookup<Input, Output>,
  headersOption: HeadersOption<Input> | undefined,
): (input: Input, context: EffectContext) => Promise<readonly Output[]> {
  checkOptions(what, lookup, ['url', 'matches', 'emptyStatus'])
  const { matches = (body) => body, emptyStatus } = lookup
  checkFunction(`url of ${what}`, lookup.url)
  checkFunction(`matches of ${what}`, matches)
  if (emptyStatus !== undefined) checkInteger(`emptyStatus of ${what}`, emptyStatus, 201, 499)

  return async (input, { key, tenant, fetch }) => {
    const context = { key, tenant }
    const url = checkUrl(`url of ${what}`, await lookup.url(input, context))
    const headers = await headersFor(headersOption, input, context)
    headers.delete('content-type')
    // An empty answer from a cache could be older than the effect.
    headers.set('cache-control', 'no-cache')
    const request = { url, method: 'GET', headers }
    const reply = await readReply(await fetch(url, request))
    if (reply.status === emptyStatus) return []
    if (reply.status !== 200 || reply.body === undefined) throw new Error(describe(request, reply))
    const found = matches(reply.body, context)
    if (Array.isArray(found) && found.every((match) => match !== undefined && match !== null)) {
      return found
    }
    throw new Error(
      `${what} needs an array of matches: have "matches" return one. ${describe(request, reply)}`,
    )
  }
}
