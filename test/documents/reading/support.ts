import { spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { Readable } from 'node:stream'
import sharp from 'sharp'
import { afterAll, onTestFinished } from 'vitest'
import type { FileType, PageText } from '../../../src/documents/model/page.ts'
import { createReader, type ReaderOptions } from '../../../src/documents/reading/reader.ts'
import type { OcrSettings, Reader, SourceFile } from '../../../src/documents/reading/types.ts'
import { newPdf, savePdf } from '../files.ts'

export const LINES = ['Invoice number 4821', 'Amount due today']
export const TEXT = LINES.join(' ')
export const OCR: OcrSettings = { languages: ['spa', 'eng'], engine: 'bundled' }

export function source(bytes: Buffer, type: FileType = 'application/pdf'): SourceFile {
  const id = createHash('sha256').update(bytes).digest('hex')
  return { id, type, size: bytes.length, stream: async () => Readable.from([bytes]) }
}

export const textOf = ({ words }: PageText) => words.map(({ text }) => text).join(' ')

/** One for a whole test file. */
export function sharedReader() {
  const reader = createReader({ processes: 1 })
  afterAll(() => reader.close())
  return reader
}

export function ownReader(options: ReaderOptions = {}) {
  const reader = createReader({ processes: 1, ...options })
  onTestFinished(() => reader.close())
  return reader
}

/** Draws the page, and gives the share of its ink that is in a box, and the boxes that have none. */
export async function fitOf(reader: Reader, file: SourceFile, page: PageText) {
  const jpeg = await reader.draw(file, 1, { pixels: 900, angle: page.angle })
  const picture = await sharp(jpeg).greyscale().raw().toBuffer({ resolveWithObject: true })
  const { width, height } = picture.info
  const empty = new Set(page.words)
  let [ink, boxed] = [0, 0]
  for (const [at, grey] of picture.data.entries()) {
    if (grey > 110) continue
    const [x, y] = [at % width, Math.floor(at / width)]
    const word = page.words.find(
      ({ box: [left, top, across, down] }) =>
        Math.abs(x - (left + across / 2) * width) < (across * width) / 2 + 2 &&
        Math.abs(y - (top + down / 2) * height) < (down * height) / 2 + 2,
    )
    ink++
    if (word) boxed++
    if (word) empty.delete(word)
  }
  const sameShape = Math.abs(width / height / page.aspect - 1) < 0.005
  return { boxed: Math.round((100 * boxed) / ink), empty: [...empty], sameShape }
}

export const FITS = { boxed: 100, empty: [], sameShape: true }

/** A page that is one image, given as it is stored. */
export async function imagePdf(data: Uint8Array, image: Record<string, unknown>) {
  const pdf = await newPdf()
  const { context } = pdf
  const page = pdf.addPage([360, 240])
  const grey = { Subtype: 'Image', ColorSpace: 'DeviceGray', BitsPerComponent: 8 }
  const stream = context.register(context.stream(data, { ...grey, ...image }))
  const name = page.node.newXObject('Scan', stream)
  page.node.addContentStream(context.register(context.stream(`360 0 0 240 0 0 cm ${name} Do`)))
  return savePdf(pdf)
}

/** Each form draws the one before it twice, so this page is never finished. */
export async function endlessPdf() {
  const pdf = await newPdf()
  const { context } = pdf
  const form = { Subtype: 'Form', BBox: [0, 0, 1, 1] }
  let last = context.register(context.stream('', form))
  for (let depth = 0; depth < 40; depth++) {
    const content = `${' '.repeat(2000)}/Last Do /Last Do`
    const drawn = context.stream(content, { ...form, Resources: { XObject: { Last: last } } })
    last = context.register(drawn)
  }
  const { node } = pdf.addPage()
  node.addContentStream(context.register(context.stream(`${node.newXObject('Form', last)} Do`)))
  return source(await savePdf(pdf))
}

/** For `describe.skipIf`. Under CERTEZA_TEST_NO_SKIP nothing is skipped, so the tests fail. */
export function skipUnless(present: boolean, tests: string, because: string): boolean {
  if (process.env.CERTEZA_TEST_NO_SKIP || present) return false
  process.stderr.write(`SKIPPED: the tests ${tests}, because ${because}.\n`)
  return true
}

export function skipTesseract(): boolean {
  const { stdout } = spawnSync('tesseract', ['--list-langs'], { encoding: 'utf8' })
  const present = OCR.languages.every((language) => stdout?.split(/\s+/).includes(language))
  return skipUnless(present, 'of the tesseract program', 'it is not on the PATH with spa and eng')
}
