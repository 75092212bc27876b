import { join } from 'node:path'
import type { PDFDocumentLoadingTask, PDFDocumentProxy } from 'pdfjs-dist'
import { DocumentFault } from '../../model/faults.ts'
import { damaged } from '../child/faults.ts'
import { RangeLost, type Source } from '../child/source.ts'
import { loadPdfjs } from './library.ts'

/** Small, since finding the pages touches one for each. */
const RANGE_BYTES = 8192
/** pdf.js keeps all that it has read of a file, so past this much it is opened afresh. */
const KEPT_BYTES = 16 * 2 ** 20
const TAIL_BYTES = 256 * 1024

interface Opened {
  id: string
  task: PDFDocumentLoadingTask
  /** pdf.js cannot be told that a range failed, and would wait for it for ever. */
  lost: Promise<never>
  usable: boolean
  pageBytes: number
}

let kept: Opened | undefined

/** The last PDF stays open, as its next page is the likeliest job. */
export async function withPdf<Result>(
  source: Source,
  work: (pdf: PDFDocumentProxy) => Promise<Result>,
): Promise<Result> {
  if (kept?.id !== source.id || !kept.usable) await forget()
  kept ??= await open(source)
  const opened = kept
  try {
    return await Promise.race([opened.task.promise.then(work), opened.lost])
  } catch (error) {
    opened.usable = false
    if (error instanceof DocumentFault || error instanceof RangeLost) throw error
    if ((error as Error).name !== 'PasswordException') throw damaged('PDF')
    throw new DocumentFault(
      'locked',
      'The PDF is protected with a password. Open it, save or print a copy without one, ' +
        'and upload that.',
    )
  } finally {
    if (!opened.usable || opened.pageBytes > KEPT_BYTES) await forget()
  }
}

async function forget(): Promise<void> {
  const opened = kept
  kept = undefined
  if (opened) await Promise.race([opened.task.destroy(), opened.lost]).catch(() => {})
}

async function open(source: Source): Promise<Opened> {
  const { pdfjs, folder } = await loadPdfjs()
  await checkEnd(source)
  const range = new pdfjs.PDFDataRangeTransport(source.size, null)
  const data = (name: string): string => `${join(folder, name)}/`
  const task = pdfjs.getDocument({
    range,
    rangeChunkSize: RANGE_BYTES,
    disableAutoFetch: true,
    disableStream: true,
    isEvalSupported: false,
    useSystemFonts: false,
    verbosity: pdfjs.VerbosityLevel.ERRORS,
    cMapUrl: data('cmaps'),
    standardFontDataUrl: data('standard_fonts'),
    wasmUrl: data('wasm'),
  })
  const lost = new Promise<never>((_, reject) => {
    range.requestDataRange = (start, end) => {
      opened.pageBytes += end - start
      source.read(start, end - start).then(
        (bytes) => range.onDataRange(start, new Uint8Array(bytes)),
        (error) => {
          opened.usable = false
          reject(error)
        },
      )
    }
  })
  const opened: Opened = { id: source.id, task, lost, usable: true, pageBytes: 0 }
  // What opening it takes would only be read again.
  void task.promise.then(() => {
    opened.pageBytes = 0
  })
  return opened
}

/** pdf.js would salvage the first pages of a file that was cut short, and not say so. */
async function checkEnd(source: Source): Promise<void> {
  const tail = await source.read(Math.max(0, source.size - TAIL_BYTES), TAIL_BYTES)
  const end = Math.max(tail.lastIndexOf('%%EOF'), tail.lastIndexOf('startxref'))
  if (end < 0 || /\d\s+obj\b/.test(tail.toString('latin1', end))) throw damaged('PDF')
}
