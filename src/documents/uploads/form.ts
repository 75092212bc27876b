import { PassThrough, type Readable } from 'node:stream'
import busboy from 'busboy'
import { LARGEST_JSON } from '../../server/http/body.ts'
import { Problem } from '../../server/http/problem.ts'
import { LIMITS } from '../model/limits.ts'

export type Part =
  | { field: string; name: string; bytes: AsyncIterable<Buffer>; text?: undefined }
  | { field: string; text: string }

const LONGEST_NAME = 255

export function refusal(
  kind: Problem['code'],
  code: string,
  message: string,
  field = 'file',
): Problem {
  return new Problem(kind, message, [{ field, code, message }])
}

/** A form's parts as they arrive. Read each file to its end before asking for the next part. */
export async function* partsOf({ headers }: Request, body: Readable): AsyncGenerator<Part> {
  const parser = parserFor(headers.get('content-type') as string)
  const parts = new PassThrough({ objectMode: true })
  parser.on('file', (field = '', stream, { filename = '' }) => {
    // Its failure is the parser's too, and must not end the process while it waits for its turn.
    stream.on('error', () => {})
    parts.write({ field, name: nameOf(filename), bytes: explained<Buffer>(stream) })
  })
  parser.on('field', (field = '', text) => {
    parts.write({ field, text })
  })
  parser.on('finish', () => parts.end())
  parser.on('error', (error: Error) => {
    parts.destroy(error)
    parser.destroy(error)
  })
  body.on('error', (error) => parser.destroy(error)).pipe(parser)
  try {
    yield* explained<Part>(parts)
  } finally {
    body.destroy()
    parser.destroy()
  }
}

function parserFor(type: string): busboy.Busboy {
  // One more than any form may have, so that the one too many is seen and refused.
  const limits = { files: LIMITS.files + 2, fields: 2, fieldSize: LARGEST_JSON }
  try {
    return busboy({ headers: { 'content-type': type }, defParamCharset: 'utf8', limits })
  } catch {
    throw broken('Its Content-Type names no boundary. Let your HTTP client set that header.')
  }
}

async function* explained<Item>(source: AsyncIterable<Item>): AsyncGenerator<Item> {
  try {
    yield* source
  } catch (error) {
    if (error instanceof Problem && error.code === 'too_large') throw error
    throw broken('It was cut off, or is not multipart/form-data. Send it again.')
  }
}

function broken(cause: string): Problem {
  return refusal('malformed', 'damaged', `The form cannot be read. ${cause}`, '')
}

/** Busboy has dropped the folders. Browsers write a quotation mark as %22. */
function nameOf(given: string): string {
  const plain = given
    .replaceAll('%22', '"')
    .replace(/[\p{Cc}\p{Bidi_Control}]/gu, '')
    .normalize()
    .trim()
  return [...plain].slice(0, LONGEST_NAME).join('').toWellFormed() || 'document'
}
