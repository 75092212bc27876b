import { fileTypeFromBuffer } from 'file-type'
import { show } from '../../core/errors.ts'
import type { Blobs } from '../../index.ts'
import { LIMITS } from '../model/limits.ts'
import { FILE_TYPES, type FileType } from '../model/page.ts'
import { digestOf, uploadPrefix } from '../store/blobs.ts'
import type { StoredFile } from '../store/contents.ts'
import { type Part, refusal } from './form.ts'

export interface Received {
  upload: string
  files: StoredFile[]
  names: string[]
  /** Of the files' bytes, in order. */
  hash: string
}

const HEAD_BYTES = 4100
/**
 * What file-type gives up on, with only a file's head: a TIFF whose directory is at its end, a PNG
 * with a long colour profile, and a PDF with a few stray bytes before it.
 */
const SIGNATURES: [RegExp, FileType][] = [
  [/^(II\*\0|MM\0\*)/, 'image/tiff'],
  [/^\x89PNG\r\n/, 'image/png'],
  [/^.{0,1019}%PDF-\d/s, 'application/pdf'],
]
const HOW = 'Send each file in a field named "file", as curl -F file=@scan.pdf does.'

/** Streams a form's files to the blob store, and stops at the first that is refused. */
export async function storeFiles(
  blobs: Blobs,
  upload: string,
  parts: AsyncIterable<Part>,
): Promise<Received> {
  const files: StoredFile[] = []
  const names: string[] = []
  const hashes: string[] = []
  for await (const part of parts) {
    if (part.field !== 'file') {
      const message = `The form has a field ${show(part.field)}, which this route does not take. ${HOW}`
      throw refusal('invalid', 'missing_file', message)
    }
    if (part.text !== undefined) {
      throw refusal('invalid', 'missing_file', `The field "file" holds text, not a file. ${HOW}`)
    }
    if (files.length === LIMITS.files) {
      const message = `A document has at most ${LIMITS.files} files. Join them, or send several documents.`
      throw refusal('too_large', 'too_large', message)
    }
    const rest = part.bytes[Symbol.asyncIterator]()
    const head = await headOf(rest)
    const type = await typeOf(part.name, head)
    const key = uploadPrefix(upload) + (files.length + 1)
    const { size, sha256 } = await blobs.put(rejoined(head, rest), { key })
    files.push({ key, type, size })
    names.push(part.name)
    hashes.push(sha256)
  }
  if (files.length === 0) throw refusal('invalid', 'missing_file', `The form has no file. ${HOW}`)
  return { upload, files, names, hash: digestOf(hashes) }
}

async function headOf(chunks: AsyncIterator<Buffer>): Promise<Buffer> {
  const read: Buffer[] = []
  for (let size = 0; size < HEAD_BYTES; ) {
    const { done, value } = await chunks.next()
    if (done) break
    read.push(value)
    size += value.length
  }
  return Buffer.concat(read)
}

async function* rejoined(head: Buffer, rest: AsyncIterator<Buffer>): AsyncGenerator<Buffer> {
  yield head
  yield* { [Symbol.asyncIterator]: () => rest }
}

async function typeOf(name: string, head: Buffer): Promise<FileType> {
  if (head.length === 0) {
    throw refusal('invalid', 'empty', `The file ${show(name)} is empty. Scan or save it again.`)
  }
  const start = head.subarray(0, HEAD_BYTES)
  const found = await fileTypeFromBuffer(start)
  const type = found
    ? FILE_TYPES.find((known) => known === found.mime.replace('apng', 'png'))
    : SIGNATURES.find(([signature]) => signature.test(start.toString('latin1')))?.[1]
  if (type) return type
  const what = found ? `is of type ${found.ext.toUpperCase()}` : 'is of no type that can be read'
  const message = `The file ${show(name)} ${what}. Send a PDF, PNG, JPEG, WebP or TIFF.`
  throw refusal('unsupported_type', 'wrong_type', message)
}
