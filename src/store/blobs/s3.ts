import type { Readable } from 'node:stream'
import type { CertezaError } from '../../core/errors.ts'
import { type Backend, type Draft, type Entry, storeClosed } from './backend.ts'
import type { S3Location } from './location.ts'
import { readXml, S3Client } from './s3-client.ts'
import { Refusal, s3Fault } from './s3-faults.ts'
import { Spool } from './spool.ts'

const LONGEST_PAGE = 1000

export class S3Backend implements Backend {
  readonly #location: S3Location
  readonly #client: S3Client
  #bucketSeen = false

  constructor(location: S3Location) {
    this.#location = location
    this.#client = new S3Client(location)
  }

  async draft(): Promise<Draft> {
    await this.#checkBucket()
    const spool = await Spool.open()
    return {
      append: (chunk) => spool.append(chunk),
      commit: async (path, digest) => {
        const reply = await this.#client.send({
          method: 'PUT',
          target: await this.#target(path),
          headers: { 'content-type': 'application/octet-stream' },
          body: { ...digest, open: () => spool.read() },
        })
        await reply.body.dump()
      },
      release: () => spool.close(),
    }
  }

  async read(path: string): Promise<Readable | undefined> {
    const target = await this.#target(path)
    return (await this.#client.send({ method: 'GET', target }).catch(ignoreMissing))?.body
  }

  /** Asks for one byte: the answer to HEAD has no body to tell a missing blob from a missing bucket. */
  async has(path: string): Promise<boolean> {
    const target = await this.#target(path)
    try {
      const headers = { range: 'bytes=0-0' }
      await (await this.#client.send({ method: 'GET', target, headers })).body.dump()
      return true
    } catch (error) {
      // An empty blob has no first byte.
      if (error instanceof Refusal && error.status === 416) return true
      ignoreMissing(error)
      return false
    }
  }

  async delete(path: string): Promise<void> {
    const target = await this.#target(path)
    await (await this.#client.send({ method: 'DELETE', target }).catch(ignoreMissing))?.body.dump()
  }

  async *list(prefix: string, after: string, wanted: number): AsyncIterable<Entry> {
    const root = this.#location.prefix
    let from: Record<string, string> | undefined = after ? { 'start-after': root + after } : {}
    while (from) {
      const query: URLSearchParams = new URLSearchParams({
        'list-type': '2',
        'max-keys': String(Math.min(wanted, LONGEST_PAGE)),
        prefix: root + prefix,
        ...from,
      })
      const reply = await this.#client.send({ method: 'GET', target: `?${query}` })
      const page = (await readXml(reply)).ListBucketResult
      if (!page) throw new Refusal(reply.statusCode, undefined)
      for (const { Key, Size } of page.Contents ?? []) {
        if (Key.startsWith(root + prefix))
          yield { path: Key.slice(root.length), size: Number(Size) }
      }
      const token = page.IsTruncated === 'true' ? page.NextContinuationToken : undefined
      from = token ? { 'continuation-token': token } : undefined
    }
  }

  explain(error: unknown): CertezaError {
    return this.#client.closed ? storeClosed() : s3Fault(this.#location, error)
  }

  close(): Promise<void> {
    return this.#client.close()
  }

  async #target(path: string): Promise<string> {
    await this.#checkBucket()
    return this.#location.prefix + path
  }

  /**
   * A wrong endpoint, such as a server's web console, may say 200 to anything, and some servers
   * create a mistyped bucket on the first write. A listing proves both right.
   */
  async #checkBucket(): Promise<void> {
    if (this.#bucketSeen) return
    await this.list('none/', '', 1)[Symbol.asyncIterator]().next()
    this.#bucketSeen = true
  }
}

function ignoreMissing(error: unknown): undefined {
  if (!(error instanceof Refusal && error.code === 'NoSuchKey')) throw error
}
