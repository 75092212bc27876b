import { damaged } from '../child/faults.ts'
import type { Source } from '../child/source.ts'

export interface Range {
  start: number
  length: number
}

/** One page's tags, and where the values of each are. */
export interface Directory extends Range {
  entries: Map<number, Range & { type: number }>
  next: number
}

/** By type, from 1. */
const VALUE_BYTES = [0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8]
const FRACTION = 5
const BIG_TIFF = 43
const WINDOW_BYTES = 4096

/** The structure of a TIFF or BigTIFF, read by ranges. sharp could only take the whole file. */
export class TiffFile {
  readonly size: number
  readonly first: number
  readonly #source: Source
  readonly #littleEndian: boolean
  /** Of an offset. The first one follows a header of the same length. */
  readonly #word: 4 | 8
  #window: { start: number; bytes: Buffer }

  private constructor(source: Source, head: Buffer) {
    this.size = source.size
    this.#source = source
    this.#window = { start: 0, bytes: head }
    this.#littleEndian = head.toString('latin1', 0, 2) === 'II'
    this.#word = this.#integer(head, 2, 2) === BIG_TIFF ? 8 : 4
    this.first = this.#integer(head, this.#word, this.#word)
  }

  static async open(source: Source): Promise<TiffFile> {
    return new TiffFile(source, await source.read(0, 16))
  }

  async read({ start, length }: Range): Promise<Buffer> {
    if (start + length > this.size) throw damaged('image')
    const held = this.#window
    if (start < held.start || start + length > held.start + held.bytes.length) {
      this.#window = {
        start,
        bytes: await this.#source.read(start, Math.max(length, WINDOW_BYTES)),
      }
    }
    const from = start - this.#window.start
    return this.#window.bytes.subarray(from, from + length)
  }

  async directory(start: number): Promise<Directory> {
    const word = this.#word
    const [head, entry] = word === 8 ? [8, 20] : [2, 12]
    const count = this.#integer(await this.read({ start, length: head }), 0, head)
    const length = head + count * entry + word
    const bytes = await this.read({ start, length })
    const entries: Directory['entries'] = new Map()
    for (let at = head; at < length - word; at += entry) {
      const type = this.#integer(bytes, at + 2, 2)
      const size = (VALUE_BYTES[type] ?? 0) * this.#integer(bytes, at + 4, word)
      const value = at + 4 + word
      const where = size > word ? this.#integer(bytes, value, word) : start + value
      entries.set(this.#integer(bytes, at, 2), { type, start: where, length: size })
    }
    return { start, length, entries, next: this.#integer(bytes, length - word, word) }
  }

  async numbers({ entries }: Directory, tag: number): Promise<number[]> {
    const entry = entries.get(tag)
    if (!entry?.length) return []
    const bytes = await this.read(entry)
    const each = VALUE_BYTES[entry.type] ?? 1
    return Array.from({ length: bytes.length / each }, (_, index) =>
      entry.type === FRACTION
        ? this.#integer(bytes, index * each, 4) / this.#integer(bytes, index * each + 4, 4)
        : this.#integer(bytes, index * each, each),
    )
  }

  /** Makes this directory the first and the last of a copy of the file. */
  async isolate({ start, length }: Directory, copy: Buffer): Promise<void> {
    const word = this.#word
    const offset = Buffer.alloc(8)
    offset.writeBigUInt64LE(BigInt(start))
    const first = offset.subarray(0, word)
    copy.set(await this.read({ start: 0, length: word }))
    copy.set(this.#littleEndian ? first : first.reverse(), word)
    copy.fill(0, start + length - word, start + length)
  }

  #integer(bytes: Buffer, at: number, length: number): number {
    if (length < 8) {
      return this.#littleEndian ? bytes.readUIntLE(at, length) : bytes.readUIntBE(at, length)
    }
    return Number(this.#littleEndian ? bytes.readBigUInt64LE(at) : bytes.readBigUInt64BE(at))
  }
}
