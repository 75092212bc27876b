// An export is a gzip stream of frames. A frame is a line of JSON, and then `size` bytes if it gives
// a size. Files outlive releases: whatever changes here, version 1 must still be read.
import { CertezaError, show } from '../../core/errors.ts'

export const FORMAT = 'certeza-export'
export const FORMAT_VERSION = 1

export interface Header {
  format: typeof FORMAT
  version: number
  release: string
  exportedAt: string
  /** How many of its migrations each module had applied. */
  modules: Record<string, number>
}

export type Frame =
  /** Its bytes are a JSON array of rows. A row is an array of PostgreSQL's text for each column. */
  | { kind: 'rows'; table: string; columns: string[] }
  | { kind: 'sequence'; name: string; value: string; called: boolean }
  /** Chunks follow it, up to an empty one. */
  | { kind: 'blob'; tenant: string; key: string }
  | { kind: 'chunk' }
  | ({ kind: 'end' } & Totals)

export interface Totals {
  rows: number
  blobs: number
}

export function encodeFrame(frame: Header | Frame, bytes?: Uint8Array): Buffer {
  const line = Buffer.from(`${JSON.stringify({ ...frame, size: bytes?.length })}\n`)
  return bytes ? Buffer.concat([line, bytes]) : line
}

export function checkHeader(value: unknown): Header {
  const header: Header = Object(value)
  if (header.format !== FORMAT) throw foreignFile()
  if (header.version > FORMAT_VERSION) throw tooNew(header, `is in format ${show(header.version)}`)
  const versions = Object.values(Object(header.modules))
  if (!header.modules?.engine || !versions.every(Number.isInteger)) throw damagedFile()
  return header
}

export function tooNew({ release }: Header, fault: string): CertezaError {
  return new CertezaError(
    'schema_too_new',
    `The export ${fault}, which this release of Certeza does not know. ` +
      `Import it with the release that wrote it, ${show(release)}, or a later one.`,
  )
}

export function foreignFile(): CertezaError {
  return new CertezaError(
    'invalid_input',
    'The file is not an export of Certeza. Give a file as `certeza export` wrote it, not unpacked.',
  )
}

export function truncatedFile(): CertezaError {
  return badFile('is cut short')
}

export function damagedFile(): CertezaError {
  return badFile('is damaged')
}

function badFile(fault: string): CertezaError {
  return new CertezaError(
    'invalid_input',
    `The export ${fault}, so nothing was imported. Copy the file again, or make another export.`,
  )
}
