import { type FileHandle, open, unlink } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { Readable } from 'node:stream'
import { newId } from '../../core/ids.ts'
import { diskFault } from './disk.ts'

const CHUNK_BYTES = 64 * 1024

/**
 * Holds an upload on disk until its size and hash are known. It can then go in one request, which
 * can be repeated, and which unlike a multipart upload leaves nothing in the bucket if we die.
 */
export class Spool {
  readonly #file: FileHandle

  private constructor(file: FileHandle) {
    this.#file = file
  }

  static async open(): Promise<Spool> {
    const path = join(tmpdir(), `certeza-${newId()}`)
    const file = await open(path, 'wx+', 0o600).catch(fail)
    // Without a name, it goes when its process does.
    await unlink(path).catch(fail)
    return new Spool(file)
  }

  append(chunk: Uint8Array): Promise<void> {
    return this.#file.appendFile(chunk).catch(fail)
  }

  /** Not `createReadStream`, which closes the file when a failed request destroys it. */
  read(): Readable {
    return Readable.from(this.#chunks(), { objectMode: false })
  }

  close(): Promise<void> {
    return this.#file.close()
  }

  async *#chunks(): AsyncIterable<Buffer> {
    for (let position = 0; ; ) {
      const buffer = Buffer.allocUnsafe(CHUNK_BYTES)
      const { bytesRead } = await this.#file.read({ buffer, position }).catch(fail)
      if (bytesRead === 0) return
      position += bytesRead
      yield buffer.subarray(0, bytesRead)
    }
  }
}

function fail(error: unknown): never {
  throw diskFault(`The folder where uploads wait for S3 (TMPDIR, now ${tmpdir()})`, error)
}
