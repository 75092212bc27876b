import { pipeline, type Readable } from 'node:stream'
import { createGunzip } from 'node:zlib'
import {
  checkHeader,
  damagedFile,
  type Frame,
  foreignFile,
  type Header,
  truncatedFile,
} from './format.ts'

const LONGEST_LINE_BYTES = 2 ** 20
// No row is larger, since it has to fit in a string.
const LARGEST_FRAME_BYTES = 2 ** 29
const NEWLINE = 10

/** Reads an export frame by frame, and holds no more than one in memory. */
export class ExportReader {
  readonly #chunks: AsyncIterator<Buffer>
  #unread: Buffer = Buffer.alloc(0)

  constructor(input: Readable) {
    // Any error of the pipeline also reaches whoever reads its end.
    const unpacked = pipeline(input, createGunzip({ chunkSize: 2 ** 16 }), () => {})
    this.#chunks = unpacked[Symbol.asyncIterator]()
  }

  async header(): Promise<Header> {
    return checkHeader(await this.#line(foreignFile, foreignFile))
  }

  async frame(): Promise<Frame & { bytes: Buffer }> {
    const { size = 0, ...frame } = Object(await this.#line(damagedFile, truncatedFile))
    if (!Number.isInteger(size) || size < 0 || size > LARGEST_FRAME_BYTES) throw damagedFile()
    const pieces: Buffer[] = []
    for (let missing = size; missing > 0; ) {
      if (this.#unread.length === 0 && !(await this.#more())) throw truncatedFile()
      const piece = this.#take(missing)
      pieces.push(piece)
      missing -= piece.length
    }
    return { ...frame, bytes: Buffer.concat(pieces) }
  }

  /** The content of the blob whose frame was just read. */
  async *content(): AsyncIterable<Buffer> {
    for (;;) {
      const { kind, bytes } = await this.frame()
      if (kind !== 'chunk') throw damagedFile()
      if (bytes.length === 0) return
      yield bytes
    }
  }

  /** Only at its very end does gzip's checksum vouch for all that was read. */
  async end(): Promise<void> {
    if (this.#unread.length > 0 || (await this.#more())) throw damagedFile()
  }

  async #line(malformed: () => Error, ended: () => Error): Promise<unknown> {
    while (!this.#unread.includes(NEWLINE)) {
      if (this.#unread.length > LONGEST_LINE_BYTES) throw malformed()
      if (!(await this.#more())) throw ended()
    }
    try {
      return JSON.parse(this.#take(this.#unread.indexOf(NEWLINE) + 1).toString())
    } catch {
      throw malformed()
    }
  }

  #take(most: number): Buffer {
    const taken = this.#unread.subarray(0, most)
    this.#unread = this.#unread.subarray(most)
    return taken
  }

  async #more(): Promise<boolean> {
    const { done, value } = await this.#chunks.next().catch(explain)
    if (!done) this.#unread = Buffer.concat([this.#unread, value])
    return !done
  }
}

function explain(error: NodeJS.ErrnoException): never {
  if (error.code === 'Z_BUF_ERROR') throw truncatedFile()
  if (error.code !== 'Z_DATA_ERROR') throw error
  throw error.message === 'incorrect header check' ? foreignFile() : damagedFile()
}
