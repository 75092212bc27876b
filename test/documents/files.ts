import { createRequire } from 'node:module'
import { PDFDocument, rgb, StandardFonts } from '@cantoo/pdf-lib'
import { createCanvas, GlobalFonts } from '@napi-rs/canvas'
import sharp from 'sharp'

const { resolve } = createRequire(import.meta.url)
for (const weight of ['Regular', 'Bold']) {
  const path = resolve(`pdfjs-dist/standard_fonts/LiberationSans-${weight}.ttf`)
  GlobalFonts.registerFromPath(path, `Sample ${weight}`)
}

/** In points from the page's top left corner to the start of the baseline. */
export interface Placed {
  text: string
  x: number
  y: number
  size?: number
  bold?: boolean
}

/** A string is the next line from the top. A page without lines is blank. */
export type Page = (string | Placed)[]

export interface Paper {
  /** 360 by 240 points with room for 8 lines of 40 letters, which OCR reads quickly. Else US Letter. */
  small?: boolean
}

export interface Scan extends Paper {
  /** Degrees clockwise that the sheet lay turned in the scanner. */
  angle?: number
  dpi?: number
  format?: 'png' | 'jpeg' | 'webp' | 'tiff'
}

export const paperSize = ({ small }: Paper = {}): [number, number] =>
  small ? [360, 240] : [612, 792]

function place(page: Page, { small }: Paper): Required<Placed>[] {
  const [margin, size, leading] = small ? [24, 14, 25] : [60, 12, 20]
  let row = 0
  return page.map((line) =>
    typeof line === 'string'
      ? { text: line, x: margin, y: margin + size + leading * row++, size, bold: false }
      : { size, bold: false, ...line },
  )
}

/** Equal arguments give equal bytes. */
export const newPdf = () => PDFDocument.create({ updateMetadata: false })

export const savePdf = async (pdf: PDFDocument) => Buffer.from(await pdf.save())

/** For a test that adds to the pages before it calls `savePdf`. */
export async function typeset(pages: Page[], paper: Paper = {}) {
  const pdf = await newPdf()
  const regular = await pdf.embedFont(StandardFonts.Helvetica)
  const heavy = await pdf.embedFont(StandardFonts.HelveticaBold)
  for (const lines of pages) {
    const page = pdf.addPage(paperSize(paper))
    for (const { text, x, y, size, bold } of place(lines, paper)) {
      const font = bold ? heavy : regular
      page.drawText(text, { x, y: page.getHeight() - y, size, font, color: rgb(0, 0, 0) })
    }
  }
  return pdf
}

export async function textPdf(pages: Page[], paper: Paper = {}) {
  return savePdf(await typeset(pages, paper))
}

/** With an empty password anybody can open it, as with a statement that only forbids editing. */
export async function lockedPdf(pages: Page[] = [['Locked']], password = 'secret') {
  const pdf = await typeset(pages)
  pdf.encrypt({ userPassword: password, ownerPassword: 'owner' })
  return savePdf(pdf)
}

/** For a test that draws on the page too. Its units are points. */
export function pageCanvas(lines: Page, { dpi = 150, ...paper }: Scan = {}) {
  const [width, height] = paperSize(paper)
  const canvas = createCanvas(Math.round((width * dpi) / 72), Math.round((height * dpi) / 72))
  const pen = canvas.getContext('2d')
  pen.fillStyle = 'white'
  pen.fillRect(0, 0, canvas.width, canvas.height)
  pen.scale(dpi / 72, dpi / 72)
  pen.fillStyle = 'black'
  for (const { text, x, y, size, bold } of place(lines, paper)) {
    pen.font = `${size}px "Sample ${bold ? 'Bold' : 'Regular'}"`
    pen.fillText(text, x, y)
  }
  return canvas
}

export function canvasImage(canvas: ReturnType<typeof pageCanvas>, scan: Scan = {}) {
  const { width, height } = canvas
  // A copy, since the canvas may be collected, and its pixels with it, while sharp works.
  return sharp(Buffer.from(canvas.data()), { raw: { width, height, channels: 4 } })
    .rotate(scan.angle ?? 0, { background: 'white' })
    .removeAlpha()
    .toColourspace('b-w')
    .toFormat(scan.format ?? 'png')
    .toBuffer()
}

/** A grey PNG, unless `format` says otherwise. */
export const pageImage = (lines: Page, scan: Scan = {}) =>
  canvasImage(pageCanvas(lines, scan), scan)

/** A page for each picture, with no text layer. For a test that adds to it. */
export async function bindImages(images: Buffer[], dpi = 150) {
  const pdf = await newPdf()
  for (const bytes of images) {
    const own = new Uint8Array(bytes)
    const image = await (bytes[0] === 0xff ? pdf.embedJpg(own) : pdf.embedPng(own))
    const { width, height } = image.scale(72 / dpi)
    pdf.addPage([width, height]).drawImage(image, { width, height })
  }
  return pdf
}

/** Each page is a JPEG, as most scanners make them. */
export async function scannedPdf(pages: Page[], scan: Scan = {}) {
  const images: Buffer[] = []
  for (const lines of pages) images.push(await pageImage(lines, { format: 'jpeg', ...scan }))
  return savePdf(await bindImages(images, scan.dpi))
}

export async function scannedTiff(pages: Page[], scan: Scan = {}) {
  const sheets = []
  for (const lines of pages) {
    const image = sharp(await pageImage(lines, scan)).toColourspace('b-w')
    sheets.push(await image.raw().toBuffer({ resolveWithObject: true }))
  }
  const { width, height } = sheets[0].info
  const raw = { width, height: height * pages.length, pageHeight: height, channels: 1 as const }
  return sharp(Buffer.concat(sheets.map(({ data }) => data)), { raw })
    .toColourspace('b-w')
    .tiff({ compression: 'lzw' })
    .toBuffer()
}

/** What is left of a file whose transfer broke off. */
export const truncated = (file: Buffer, share = 0.6) =>
  file.subarray(0, Math.floor(file.length * share))
