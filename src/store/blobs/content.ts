import { createHash } from 'node:crypto'
import { isReadable, Readable } from 'node:stream'
import { isUint8Array } from 'node:util/types'
import { CertezaError } from '../../core/errors.ts'
import type { Digest } from './backend.ts'

/** Text is stored as UTF-8. Node streams and web streams are both async iterables. */
export type BlobContent = string | Uint8Array | AsyncIterable<string | Uint8Array>

const LARGEST_BYTES = 2 ** 30

/** Hands the content to `append` piece by piece. A stream's own error passes through as it is. */
export async function pour(
  content: BlobContent,
  append: (chunk: Uint8Array) => Promise<void>,
): Promise<Digest> {
  const hash = createHash('sha256')
  let size = 0
  for await (const piece of piecesOf(content)) {
    const chunk = toBytes(piece)
    size += chunk.length
    if (size > LARGEST_BYTES) {
      throw new CertezaError('too_large', 'The blob is over 1 GiB. Store it as several blobs.')
    }
    hash.update(chunk)
    await append(chunk)
  }
  return { size, sha256: hash.digest('hex') }
}

function piecesOf(content: BlobContent): AsyncIterable<unknown> | unknown[] {
  if (!(Symbol.asyncIterator in Object(content))) return [content]
  const stream = content as Readable
  // A retried step that reuses its stream would otherwise replace the blob with an empty one.
  if (Readable.isDisturbed(stream) && isReadable(stream) === false) {
    throw badContent('is a stream that was already read or destroyed', 'Open a new one')
  }
  return stream
}

function toBytes(piece: unknown): Uint8Array {
  if (isUint8Array(piece)) return piece
  if (typeof piece !== 'string') {
    throw badContent(
      `holds a value of type ${piece?.constructor?.name ?? (piece === null ? 'null' : typeof piece)}`,
      'Give a string, a Buffer or Uint8Array, or a stream of them',
    )
  }
  if (piece.isWellFormed()) return Buffer.from(piece)
  throw badContent('has a lone surrogate, which UTF-8 cannot hold', 'Call toWellFormed() on it')
}

// The content itself is never shown: errors end up in journals and logs.
function badContent(fault: string, wayOut: string): CertezaError {
  return new CertezaError('invalid_input', `The content of the blob ${fault}. ${wayOut}.`)
}
