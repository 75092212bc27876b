import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { folderOf, optional } from '../child/libraries.ts'
import { type Internals, watchImages } from './images.ts'

const VERSION = '5.6.205'
const INTERNALS = ['PartialEvaluator', 'PDFImage', 'JpegStream'] satisfies (keyof Internals)[]

export const loadPdfjs = optional(`pdfjs-dist@${VERSION} @napi-rs/canvas`, async () => {
  const pdfjs = await import('pdfjs-dist/legacy/build/pdf.mjs')
  if (pdfjs.version !== VERSION) throw new Error('Its internals may differ')
  const folder = folderOf('pdfjs-dist')
  // pdf.js has no hook for images, so its parser is loaded with three more exports: see images.ts.
  // Once loaded, the parser offers itself through a global, and runs on this thread.
  const parser = await readFile(join(folder, 'legacy/build/pdf.worker.mjs'))
  const exports = Buffer.from(`\nexport { ${INTERNALS} }\n//# sourceURL=pdf.worker.mjs`)
  const source = Buffer.concat([parser, exports]).toString('base64')
  watchImages(await import(`data:text/javascript;base64,${source}`), pdfjs.OPS)
  return { pdfjs, folder }
})
