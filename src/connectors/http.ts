import { checkFunction, checkOneOf, invalidOption } from '../core/options.ts'
import { type Effect, type EffectOptions, effect } from '../engine/effects/definition.ts'
import { type HttpLookup, httpLookup } from './http-lookup.ts'
import {
  checkFixedHeaders,
  describe,
  encodeBody,
  type HeadersOption,
  type HttpRequest,
  headersFor,
} from './http-request.ts'
import { usualMeaning } from './http-status.ts'
import { errorFor, MEANINGS, type Meaning, type Reply, readReply } from './reply.ts'
import {
  checkConnector,
  checkUrl,
  type FromInput,
  prepare,
  type RequestContext,
  valueFor,
} from './request.ts'

const METHODS = ['POST', 'PUT', 'PATCH', 'DELETE'] as const
const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/

export interface HttpEffectOptions<Input, Output>
  extends Omit<EffectOptions<Input, Output>, 'send' | 'lookup'> {
  url: string | URL | FromInput<Input, string | URL>
  /** Default POST. */
  method?: (typeof METHODS)[number]
  /** Sent with the lookup too. */
  headers?: HeadersOption<Input>
  /** Default: the input as JSON, or nothing for DELETE. */
  body?: FromInput<Input, unknown>
  /** The header that carries the key, or `false` for none. Default `Idempotency-Key`. */
  keyHeader?: string | false
  /** What an answer means at this receiver. Return nothing to keep the usual meaning. */
  classify?(reply: Reply): Meaning | undefined
  lookup?: HttpLookup<Input, Output>
}

const OPTIONS = [
  'url',
  'method',
  'headers',
  'body',
  'keyHeader',
  'classify',
  'lookup',
  'contract',
  'repeatInDoubt',
  'reference',
  'output',
] as const

/** Declares an effect that is one HTTP request. Its result is the answer's body. */
export function httpEffect<Input = unknown, Output = unknown>(
  options: HttpEffectOptions<Input, Output>,
): Effect<Input, Output> {
  const of = checkConnector('httpEffect', options, OPTIONS)
  const {
    url,
    method = 'POST',
    headers,
    body = (input) => (method === 'DELETE' ? undefined : input),
    keyHeader = 'Idempotency-Key',
    classify = () => undefined,
    lookup,
    ...passed
  } = options
  if (typeof url !== 'function') checkUrl(of('url'), url)
  checkOneOf(of('method'), method, METHODS)
  checkFixedHeaders(of('headers'), headers)
  checkFunction(of('body'), body)
  checkFunction(of('classify'), classify)
  checkKeyHeader(of('keyHeader'), options)

  async function build(input: Input, context: RequestContext): Promise<HttpRequest> {
    const target = checkUrl(of('url'), await valueFor(url, input, context))
    const all = await headersFor(headers, input, context)
    if (keyHeader) all.set(keyHeader, context.key)
    return { url: target, method, headers: all, body: encodeBody(await body(input, context), all) }
  }

  return effect({
    ...passed,
    lookup: lookup === undefined ? undefined : httpLookup(of('lookup'), lookup, headers),
    async send(input, { key, tenant, fetch }) {
      const request = await prepare(() => build(input, { key, tenant }))
      const reply = await readReply(await fetch(request.url, request))
      const meaning = classify(reply) ?? usualMeaning(reply)
      checkOneOf(`The result of ${of('classify')}`, meaning, MEANINGS)
      if (meaning === 'confirmed') return reply.body
      throw errorFor(meaning, describe(request, reply), reply)
    },
  })
}

function checkKeyHeader<Input, Output>(
  what: string,
  { keyHeader, contract, lookup, url, headers, body }: HttpEffectOptions<Input, Output>,
): void {
  if (keyHeader === undefined) return
  if (keyHeader !== false) {
    if (typeof keyHeader === 'string' && HEADER_NAME.test(keyHeader)) return
    throw invalidOption(what, keyHeader, "a header's name, or false")
  }
  // Replaying or looking up a key that the receiver never saw would make duplicates.
  const needsKey = contract?.keyLifetime !== undefined || lookup !== undefined
  if (needsKey && ![url, headers, body].some((part) => typeof part === 'function')) {
    throw invalidOption(
      what,
      keyHeader,
      "a header's name, or put the key in url or body: keyLifetime and lookup depend on it",
    )
  }
}
