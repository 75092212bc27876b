import { createHash } from 'node:crypto'
import type { Readable } from 'node:stream'
import { setTimeout as sleep } from 'node:timers/promises'
import { AwsV4Signer } from 'aws4fetch'
import { XMLParser } from 'fast-xml-parser'
import { Agent, type Dispatcher, request } from 'undici'
import type { Digest } from './backend.ts'
import type { S3Location } from './location.ts'
import { isTransient, Refusal } from './s3-faults.ts'

interface Call {
  method: 'GET' | 'PUT' | 'DELETE'
  /** A path and query, relative to the bucket. */
  target: string
  headers?: Record<string, string>
  /** `open` gives the content from its start, once per attempt. */
  body?: Digest & { open(): Readable }
}

type Reply = Dispatcher.ResponseData

interface Xml {
  Error?: { Code?: unknown }
  ListBucketResult?: {
    Contents?: { Key: string; Size: string }[]
    IsTruncated?: string
    NextContinuationToken?: string
  }
}

const ATTEMPTS = 3
const EMPTY_SHA256 = createHash('sha256').digest('hex')
const parser = new XMLParser({ parseTagValue: false, isArray: (tag) => tag === 'Contents' })

/** Signs, times and repeats requests. All that the store sends is safe to repeat. */
export class S3Client {
  readonly #location: S3Location
  readonly #agent: Agent
  readonly #signingKeys = new Map<string, ArrayBuffer>()

  constructor(location: S3Location) {
    const { timeoutMs } = location
    this.#location = location
    // Each bounds a silence, not the whole request, so a large blob on a slow line gets through.
    this.#agent = new Agent({
      connectTimeout: timeoutMs,
      headersTimeout: timeoutMs,
      bodyTimeout: timeoutMs,
    })
  }

  get closed(): boolean {
    return this.#agent.destroyed
  }

  /** Resolves with a success, whose body the caller must read. Other answers throw a Refusal. */
  async send(call: Call): Promise<Reply> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await this.#attempt(call)
      } catch (error) {
        if (attempt === ATTEMPTS || this.closed || !isTransient(error)) throw error
      }
      await sleep(100 * 2 ** attempt * (0.5 + Math.random() / 2))
    }
  }

  close(): Promise<void> {
    return this.#agent.destroy()
  }

  async #attempt({ method, target, headers, body }: Call): Promise<Reply> {
    const { url, region, credentials } = this.#location
    const signed = await new AwsV4Signer({
      ...credentials,
      service: 's3',
      region,
      cache: this.#signingKeys,
      method,
      url: url + target,
      headers: {
        ...headers,
        ...(body && { 'content-length': String(body.size) }),
        // With the hash signed, the server can refuse content that was damaged on the way.
        'x-amz-content-sha256': body?.sha256 ?? EMPTY_SHA256,
      },
    }).sign()
    const reply = await request(signed.url, {
      dispatcher: this.#agent,
      method,
      headers: Object.fromEntries(signed.headers),
      body: body?.open(),
    })
    if (reply.statusCode < 300) return reply
    throw new Refusal(reply.statusCode, (await readXml(reply)).Error?.Code)
  }
}

export async function readXml(reply: Reply): Promise<Xml> {
  const text = await reply.body.text()
  try {
    return parser.parse(text)
  } catch {
    throw new Refusal(reply.statusCode, undefined)
  }
}
