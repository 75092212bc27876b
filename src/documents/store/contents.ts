import { type Blobs, CertezaError } from '../../index.ts'
import type { Sql } from '../../store/database.ts'
import { DocumentFault } from '../model/faults.ts'
import { LIMITS } from '../model/limits.ts'
import type { FileType } from '../model/page.ts'
import type { Reader, SourceFile } from '../reading/types.ts'
import { contentPrefix, findBlob, findJson, putJson } from './blobs.ts'

export interface StoredFile {
  key: string
  type: FileType
  size: number
}

export const IMAGE_PIXELS = { small: 320, large: 1800 } as const

export async function readFiles(sql: Sql, content: string): Promise<StoredFile[]> {
  const [row] = await sql.rows<{ files: StoredFile[] }>(
    'SELECT files FROM certeza.document_contents WHERE id = $1',
    [content],
  )
  if (row) return row.files
  throw new DocumentFault('missing_file', 'The document has been erased.')
}

/** The files of one upload, as one run of pages. */
export class Content {
  readonly id: string
  readonly blobs: Blobs
  readonly reader: Reader
  readonly #sql: Sql
  #opened: Promise<{ file: SourceFile; pages: number }[]> | undefined

  constructor(id: string, parts: { sql: Sql; blobs: Blobs; reader: Reader }) {
    this.id = id
    this.blobs = parts.blobs
    this.reader = parts.reader
    this.#sql = parts.sql
  }

  key(name: string): string {
    return contentPrefix(this.id) + name
  }

  async countPages(signal?: AbortSignal): Promise<number> {
    const total = (await this.#open(signal)).reduce((sum, { pages }) => sum + pages, 0)
    if (total <= LIMITS.pages) return total
    throw new DocumentFault(
      'too_large',
      `The document has ${total} pages, and the limit is ${LIMITS.pages}. Send it in parts.`,
    )
  }

  /** The file that holds a page, and the page's number in it. */
  async locate(page: number, signal?: AbortSignal): Promise<[SourceFile, number]> {
    let within = page
    for (const { file, pages } of await this.#open(signal)) {
      if (within >= 1 && within <= pages) return [file, within]
      within -= pages
    }
    throw new CertezaError('not_found', `The document has no page ${page}.`)
  }

  /** A JPEG, drawn once and kept. */
  async image(page: number, angle: number, pixels: number, signal?: AbortSignal): Promise<Buffer> {
    const key = this.key(`images/${page}-${angle}-${pixels}`)
    const kept = await findBlob(this.blobs, key)
    if (kept) return kept
    const drawn = await this.reader.draw(
      ...(await this.locate(page, signal)),
      { pixels, angle },
      signal,
    )
    await this.blobs.put(drawn, { key })
    return drawn
  }

  #open(signal?: AbortSignal): Promise<{ file: SourceFile; pages: number }[]> {
    this.#opened ??= this.#count(signal)
    return this.#opened
  }

  async #count(signal?: AbortSignal): Promise<{ file: SourceFile; pages: number }[]> {
    const stored = await readFiles(this.#sql, this.id)
    const known = await findJson<number[]>(this.blobs, this.key('pages'))
    const opened = []
    for (const [index, { key, type, size }] of stored.entries()) {
      const file = { id: key, type, size, stream: () => this.blobs.stream(key) }
      try {
        opened.push({ file, pages: known?.[index] ?? (await this.reader.countPages(file, signal)) })
      } catch (error) {
        if (!(error instanceof DocumentFault) || stored.length === 1) throw error
        throw new DocumentFault(
          error.code,
          `File ${index + 1} of ${stored.length}: ${error.message}`,
        )
      }
    }
    const counts = opened.map(({ pages }) => pages)
    if (!known) await putJson(this.blobs, this.key('pages'), counts)
    return opened
  }
}
