import type { Readable } from 'node:stream'
import type { FileType, PageText } from '../model/page.ts'

export interface SourceFile {
  /** Equal ids mean equal bytes, so a file is fetched once for all its pages. */
  id: string
  type: FileType
  size: number
  stream(): Promise<Readable>
}

export interface OcrSettings {
  languages: readonly string[]
  /** `tesseract` is the program on the PATH. */
  engine: 'bundled' | 'tesseract'
}

export interface Drawing {
  /** Of the longer side. */
  pixels: number
  /** A `PageText`'s, so that its boxes fit the picture. */
  angle: number
}

/**
 * Parses, draws and OCRs in child processes. Pages count from 1 within the file. A file that cannot
 * be read throws a `DocumentFault`; any other error is worth a retry.
 */
export interface Reader {
  /** How many jobs run at once. The others wait, and those that are not OCR go first. */
  readonly processes: number
  countPages(file: SourceFile, signal?: AbortSignal): Promise<number>
  /** An image has no text layer, so it is `uncovered`. */
  readText(file: SourceFile, page: number, signal?: AbortSignal): Promise<PageText>
  ocr(
    file: SourceFile,
    page: number,
    settings: OcrSettings,
    signal?: AbortSignal,
  ): Promise<PageText>
  /** A JPEG. */
  draw(file: SourceFile, page: number, drawing: Drawing, signal?: AbortSignal): Promise<Buffer>
  /** Ends the idle processes, and the others as they fall idle. A draining worker's jobs still run. */
  retire(): void
  /** Ends every process, and fails the jobs that are left. */
  close(): Promise<void>
}
