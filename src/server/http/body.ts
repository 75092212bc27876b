import { isUtf8 } from 'node:buffer'
import { createHash } from 'node:crypto'
import { Readable } from 'node:stream'
import { buffer } from 'node:stream/consumers'
import { toError } from '../../core/errors.ts'
import { Problem } from './problem.ts'

const MIB = 1024 * 1024
export const LARGEST_JSON = MIB
export const LARGEST_UPLOAD = 200 * MIB
const DEEPEST_JSON = 64

export interface Upload {
  stream: Readable
  /** Of what has been read. */
  digest(): string
}

export function mediaTypeOf({ headers }: Request): string | undefined {
  return headers.get('content-type')?.split(';')[0]?.trim().toLowerCase() || undefined
}

function tooLarge(limit: number): Problem {
  const message = `The body is over this route's limit of ${limit / MIB} MiB.`
  return new Problem('too_large', message, [{ field: '', code: 'too_large', message }])
}

export function checkDeclaredLength(headers: Headers, limit: number): void {
  if (Number(headers.get('content-length')) > limit) throw tooLarge(limit)
}

/** The body as a stream. One that declares too great a length is refused before any of it is read. */
export function uploadOf({ headers, body }: Request, limit: number): Upload {
  checkDeclaredLength(headers, limit)
  if ((headers.get('content-encoding') ?? 'identity') !== 'identity') {
    throw new Problem(
      'unsupported_type',
      'The body is compressed. Send it without Content-Encoding.',
    )
  }
  const hash = createHash('sha256')
  async function* chunks(): AsyncGenerator<Uint8Array> {
    let size = 0
    try {
      // Cancelling would drop the connection, and the refusal with it.
      for await (const chunk of body?.values({ preventCancel: true }) ?? []) {
        size += chunk.length
        if (size > limit) break
        hash.update(chunk)
        yield chunk
      }
    } catch {
      throw new Problem('malformed', 'The body ended early. Send the request again.')
    }
    if (size > limit) throw tooLarge(limit)
  }
  return {
    stream: Readable.from(chunks(), { objectMode: false }),
    digest: () => hash.copy().digest('hex'),
  }
}

/** An empty body is `{}`, since many routes need no field. In a PUT, that would wipe what is stored. */
export async function readJson(request: Request, largest = Number.MAX_VALUE): Promise<unknown> {
  const bytes = await buffer(uploadOf(request, LARGEST_JSON).stream)
  const source = new TextDecoder().decode(bytes)
  if (source.trim() === '') {
    if (request.method !== 'PUT') return {}
    const message = 'The body is empty. Send the JSON that is to be stored.'
    throw new Problem('invalid', message, [{ field: '', code: 'empty', message }])
  }
  const type = mediaTypeOf(request)
  if (type !== undefined && !/^application\/(.+\+)?json$/.test(type)) {
    throw new Problem('unsupported_type', 'Send JSON, with "Content-Type: application/json".')
  }
  if (!isUtf8(bytes)) throw new Problem('malformed', 'The body is not UTF-8. Encode it as that.')
  let value: unknown
  try {
    value = JSON.parse(source)
  } catch (error) {
    throw new Problem('malformed', `The body is not JSON: ${toError(error).message}`)
  }
  checkShape(value, 1, largest)
  return value
}

export function checkShape(value: unknown, depth: number, largest: number): void {
  if (typeof value === 'number' && Math.abs(value) > largest) {
    throw new Problem(
      'malformed',
      'The body has a number too great to keep exactly. Send it as text.',
    )
  }
  if (typeof value !== 'object' || value === null) return
  if (depth > DEEPEST_JSON) {
    throw new Problem('malformed', `The body is nested more than ${DEEPEST_JSON} levels deep.`)
  }
  if (Object.hasOwn(value, '__proto__')) {
    throw new Problem('malformed', 'The body has a field named "__proto__". Rename it.')
  }
  for (const inner of Object.values(value)) checkShape(inner, depth + 1, largest)
}
