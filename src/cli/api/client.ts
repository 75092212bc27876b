import { randomUUID } from 'node:crypto'
import type { Readable } from 'node:stream'
import { setTimeout as sleep } from 'node:timers/promises'
import { CertezaError, show } from '../../core/errors.ts'
import { refusal, unanswered, unavailable } from './failures.ts'

export interface ApiOptions {
  url: string
  key?: string
  tenant: string
  idempotencyKey?: string
}

export type Query = Record<string, string | number | boolean | undefined>

export interface Call {
  query?: Query
  body?: unknown
  /** In place of `body`. It is opened again for each try. */
  upload?: { type: string; open(): Readable }
  /** By default the client's own, or else a new one. */
  idempotencyKey?: string
  /** A success is plain text, and not JSON. */
  isText?: boolean
}

const PAUSES_MS = [250, 1000, 2000]
// Nothing was sent, and trying again in a moment would not help.
const UNREACHED =
  /^(ECONNREFUSED|ENOTFOUND|E(HOST|NET)UNREACH|UND_ERR_CONNECT_TIMEOUT|ERR_SSL_|ERR_TLS_)|CERT/
const PASSING_STATUSES = [502, 503, 504]

/** One tenant's part of the HTTP API. A path is given in segments, which may hold any text. */
export class Api {
  readonly #options: ApiOptions
  readonly #base: string

  constructor(options: ApiOptions) {
    const { url, key } = options
    // Neither is shown: a URL may hold a password.
    if (!/^https?:\/\/[^?#@]+$/.test(url) || !URL.canParse(url)) {
      throw badOption("The server's URL (--url or CERTEZA_URL) is not like http://host:4700.")
    }
    if (!key) throw badOption('No key was given. Set CERTEZA_KEY, or add --key.')
    if (!/^[!-~]+$/.test(key)) throw badOption('The key holds a space or a non-ASCII character.')
    this.#options = options
    this.#base = url.replace(/\/+$/, '')
  }

  get<Reply>(path: string[], query?: Query): Promise<Reply> {
    return this.send('GET', path, { query })
  }

  post<Reply>(path: string[], body: unknown): Promise<Reply> {
    return this.send('POST', path, { body })
  }

  /** A request whose answer is lost is sent again: with its key, a POST cannot be done twice. */
  async send<Reply>(
    method: 'GET' | 'POST' | 'PUT' | 'DELETE',
    path: string[],
    call: Call = {},
  ): Promise<Reply> {
    const { request } = await import('undici')
    const { query = {}, body, upload } = call
    const given = call.idempotencyKey ?? this.#options.idempotencyKey
    const idempotencyKey = method === 'POST' ? checkKey(given ?? randomUUID()) : undefined
    const url = this.#urlOf(path, query)
    const headers = {
      authorization: `Bearer ${this.#options.key}`,
      'content-type': upload?.type ?? (body === undefined ? undefined : 'application/json'),
      'idempotency-key': idempotencyKey,
    }
    let fault = ''
    let outage: unknown
    for (const pauseMs of [0, ...PAUSES_MS]) {
      await sleep(pauseMs)
      let status: number
      let text: string
      try {
        const content = upload?.open() ?? JSON.stringify(body)
        const reply = await request(url, { method, headers, body: content, headersTimeout: 60_000 })
        status = reply.statusCode
        text = await reply.body.text()
      } catch (thrown) {
        const { code = '', message } = Object(Object(thrown).errors?.[0] ?? thrown)
        if (!fault && UNREACHED.test(code)) throw unanswered(this.#base, message)
        fault = message
        outage = undefined
        continue
      }
      if (call.isText && status === 200) return text as Reply
      if (!PASSING_STATUSES.includes(status)) return this.#read(status, text)
      fault = `it is unavailable (${status})`
      outage = Object(parse(text)).detail
    }
    if (typeof outage === 'string') throw unavailable(this.#base, outage, idempotencyKey)
    throw unanswered(this.#base, fault, idempotencyKey)
  }

  #read<Reply>(status: number, text: string): Reply {
    if (status === 204) return undefined as Reply
    const document = parse(text)
    if (status < 300 && typeof document === 'object' && document) return document as Reply
    throw refusal(this.#base, status, document)
  }

  #urlOf(path: string[], query: Query): URL {
    const segments = ['v1', 'tenants', this.#options.tenant, ...path].map(toSegment)
    const url = new URL(`${this.#base}/${segments.join('/')}`)
    for (const [name, value] of Object.entries(query)) {
      if (value !== undefined) url.searchParams.set(name, String(value))
    }
    return url
  }
}

// These three would lead to another route, however they were encoded.
function toSegment(text: string): string {
  if (/^\.{0,2}$/.test(text)) throw badOption(`${show(text)} is not an id or a name.`)
  return encodeURIComponent(text)
}

function checkKey(key: string): string {
  if (/^[ -~]{1,255}$/.test(key)) return key
  throw badOption('--idempotency-key must be 1 to 255 printable ASCII characters.')
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

function badOption(message: string): CertezaError {
  return new CertezaError('invalid_option', message)
}
