import { type FileHandle, open, unlink } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { addAbortSignal } from 'node:stream'
import { CertezaError } from '../../../core/errors.ts'
import { newId } from '../../../core/ids.ts'
import { DocumentFault } from '../../model/faults.ts'
import type { FileFacts } from '../protocol.ts'
import type { SourceFile } from '../types.ts'

/** A copy of a file on the local disk, from which children are given the ranges that they ask for. */
export interface Spool {
  file: FileFacts
  read(start: number, length: number): Promise<Buffer>
  close(): Promise<void>
}

const ENDED_EARLY = 'The blob store gave only part of the file. Restore it, or upload it again.'

export async function fetchSpool(source: SourceFile, signal: AbortSignal): Promise<Spool> {
  const path = join(tmpdir(), `certeza-${newId()}`)
  const handle = await open(path, 'wx+', 0o600).catch(failOnDisk)
  try {
    // Without a name, nobody else can open it, and it goes when its process does.
    await unlink(path).catch(failOnDisk)
    const size = await copy(source, handle, signal)
    // Not an outage, which would be waited out for ever: the stored file itself may be short.
    if (size < source.size) throw new Error(ENDED_EARLY)
    if (size === 0) throw new DocumentFault('empty', 'The file is empty. Upload it again.')
    return {
      file: { id: source.id, type: source.type, size },
      async read(start, length) {
        const buffer = Buffer.allocUnsafeSlow(Math.max(0, Math.min(length, size - start)))
        const { bytesRead } = await handle.read({ buffer, position: start })
        return buffer.subarray(0, bytesRead)
      },
      close: () => handle.close(),
    }
  } catch (error) {
    await handle.close()
    throw error
  }
}

async function copy(source: SourceFile, handle: FileHandle, signal: AbortSignal): Promise<number> {
  let size = 0
  for await (const chunk of chunksOf(source, signal)) {
    await handle.appendFile(chunk).catch(failOnDisk)
    size += chunk.length
  }
  return size
}

async function* chunksOf(source: SourceFile, signal: AbortSignal): AsyncIterable<Buffer> {
  try {
    yield* addAbortSignal(signal, await source.stream())
  } catch (error) {
    signal.throwIfAborted()
    if (error instanceof DocumentFault) throw error
    if (codeOf(error) !== 'not_found') throw unavailable(codeOf((error as Error).cause ?? error))
    throw new DocumentFault(
      'missing_file',
      'The file is not in the blob store. Check that every host is given the same one, ' +
        'or upload the file again.',
    )
  }
}

/** The system's own message would name a path. */
const codeOf = (error: unknown): string => String((error as { code?: unknown })?.code ?? 'no code')

const unavailable = (why: string): CertezaError =>
  new CertezaError(
    'blobs_unavailable',
    `The file could not be fetched from the blob store (${why}). Check that the store is up.`,
  )

function failOnDisk(error: unknown): never {
  throw new CertezaError(
    'blobs_unavailable',
    `The file could not be copied to the temporary folder (${codeOf(error)}). ` +
      'Check that TMPDIR names a folder with room, in which this user may write.',
  )
}
