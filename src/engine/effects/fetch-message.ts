// Converts between the standard's requests and responses and undici's. The standard's own errors
// quote the URL or header at fault, and errors are stored, so none of them is let through.
import { pipeline, type Transform } from 'node:stream'
import { createBrotliDecompress, createUnzip } from 'node:zlib'

export type FetchInput = string | URL | Request

export interface Outgoing {
  origin: string
  path: string
  method: string
  headers: string[]
  body: string | Buffer | null
}

export interface Incoming {
  url: URL
  method: string
  status: number
  statusText: string
  headers: Record<string, string | string[] | undefined>
  body: ReadableStream<Uint8Array>
}

const LARGEST_BODY_MIB = 256
const FORBIDDEN_METHODS = new Set(['CONNECT', 'TRACE', 'TRACK'])
const BODILESS_STATUSES = new Set([204, 205, 304])
const DECODERS = new Map<string, () => Transform>([
  ['gzip', createUnzip],
  ['x-gzip', createUnzip],
  ['deflate', createUnzip],
  ['br', createBrotliDecompress],
])

export function toUrl(input: FetchInput): URL {
  const url = URL.parse(input instanceof Request ? input.url : String(input))
  if (url?.protocol !== 'https:' && url?.protocol !== 'http:') {
    throw new TypeError('its URL is not a valid http:// or https:// address')
  }
  if (url.username || url.password) {
    throw new TypeError('its URL holds credentials, which belong in an Authorization header')
  }
  return url
}

export function signalOf(input: FetchInput, init: RequestInit): AbortSignal | null | undefined {
  return init.signal === undefined && input instanceof Request ? input.signal : init.signal
}

/** Does what `new Request` does, at a fraction of its cost. */
export async function toOutgoing(
  url: URL,
  input: FetchInput,
  init: RequestInit,
  isOver: () => boolean,
): Promise<Outgoing> {
  const request = input instanceof Request ? input : undefined
  const method = (init.method ?? request?.method ?? 'GET').toUpperCase()
  const headers = toHeaders(init.headers ?? request?.headers)
  const content = init.body ?? request?.body ?? null
  if (FORBIDDEN_METHODS.has(method)) throw new TypeError(`fetch does not send ${method}`)
  if (content !== null && (method === 'GET' || method === 'HEAD')) {
    throw new TypeError(`a ${method} cannot have a body`)
  }
  const { body, type } =
    content === null || typeof content === 'string'
      ? { body: content, type: content === null ? null : 'text/plain;charset=UTF-8' }
      : await encode(content, isOver)
  const list: string[] = []
  for (const [name, value] of headers) list.push(name, value)
  if (type && !headers.has('content-type')) list.push('content-type', type)
  if (!headers.has('accept')) list.push('accept', '*/*')
  if (!headers.has('user-agent')) list.push('user-agent', 'certeza')
  return { origin: url.origin, path: url.pathname + url.search, method, headers: list, body }
}

export function toHeaders(headers: RequestInit['headers']): Headers {
  try {
    return new Headers(headers)
  } catch {
    throw new TypeError('a header has a name or value that HTTP does not allow')
  }
}

/** Reads a body whole. Streamed, its first byte would leave at a moment of the stream's choosing. */
async function encode(
  content: NonNullable<RequestInit['body']>,
  isOver: () => boolean,
): Promise<{ body: Buffer; type: string | null }> {
  const encoded = new Response(content)
  const chunks: Uint8Array[] = []
  let bytes = 0
  for await (const chunk of encoded.body ?? []) {
    if (isOver()) break
    bytes += chunk.length
    if (bytes > LARGEST_BODY_MIB * 2 ** 20) {
      throw new RangeError(`its body is over ${LARGEST_BODY_MIB} MiB`)
    }
    chunks.push(chunk)
  }
  return { body: Buffer.concat(chunks), type: encoded.headers.get('content-type') }
}

export function toResponse({ url, method, status, statusText, headers, body }: Incoming): Response {
  const hasBody = method !== 'HEAD' && !BODILESS_STATUSES.has(status)
  const response = new Response(hasBody ? decode(body, headers['content-encoding']) : null, {
    status,
    statusText: statusText.replace(/[^\t -~]/g, '?'),
  })
  for (const [name, values = []] of Object.entries(headers)) {
    if (typeof values === 'string') response.headers.append(name, values)
    else for (const value of values) response.headers.append(name, value)
  }
  return Object.defineProperty(response, 'url', { value: url.origin + url.pathname + url.search })
}

function decode(
  body: ReadableStream<Uint8Array>,
  encoding: Incoming['headers'][string],
): ReadableStream<Uint8Array> | Transform {
  const decoder = typeof encoding === 'string' && DECODERS.get(encoding.toLowerCase())
  // A failure reaches the reader through the decoder, and must not crash us if there is no reader.
  return decoder ? pipeline(body, decoder().on('error', ignore), ignore) : body
}

function ignore(): void {}
