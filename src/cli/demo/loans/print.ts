import { Readable } from 'node:stream'
import { PDFDocument, StandardFonts } from '@cantoo/pdf-lib'
import sharp from 'sharp'
import { createReader } from '../../../documents/reading/reader.ts'
import type { Paper } from './papers.ts'

/** A PDF with a text layer. */
export async function typed(papers: Paper[]): Promise<Buffer> {
  const pdf = await PDFDocument.create()
  const regular = await pdf.embedFont(StandardFonts.Helvetica)
  const heavy = await pdf.embedFont(StandardFonts.HelveticaBold)
  for (const paper of papers) {
    const page = pdf.addPage(paper.size)
    for (const [x, y, size, text, bold] of paper.marks)
      page.drawText(text, { x, y: page.getHeight() - y - size, size, font: bold ? heavy : regular })
  }
  return Buffer.from(await pdf.save())
}

/** A PDF of pictures, each a little askew. */
export async function scanned(papers: Paper[]): Promise<Buffer> {
  const pdf = await PDFDocument.create()
  for (const [index, picture] of (await pictures(papers, 180)).entries()) {
    const askew = sharp(picture).rotate(index % 2 ? 0.8 : -1.1, { background: 'white' })
    const jpeg = await askew.greyscale().linear(0.9, 15).jpeg().toBuffer()
    const image = await pdf.embedJpg(new Uint8Array(jpeg))
    const size = image.scale(72 / 180)
    pdf.addPage([size.width, size.height]).drawImage(image, size)
  }
  return Buffer.from(await pdf.save())
}

/** A card on a desk, stored on its side with an EXIF note of which way is up, as a phone does. */
export async function photographed(papers: Paper[]): Promise<Buffer> {
  const [picture] = await pictures(papers, 200)
  const background = '#b9a58c'
  const desk = { top: 120, bottom: 120, left: 90, right: 90, background }
  const lit = await sharp(picture).linear([0.92, 0.9, 0.86], [8, 8, 8]).extend(desk).toBuffer()
  return sharp(lit).rotate(272, { background }).withMetadata({ orientation: 6 }).jpeg().toBuffer()
}

// Drawn by a reader's child process, so that the server goes on answering.
async function pictures(papers: Paper[], dpi: number): Promise<Buffer[]> {
  const bytes = await typed(papers)
  const stream = async (): Promise<Readable> => Readable.from([bytes])
  const file = { id: 'sample', type: 'application/pdf', size: bytes.length, stream } as const
  const reader = createReader({ processes: 1 })
  const drawn = papers.map(({ size }, index) =>
    reader.draw(file, index + 1, { pixels: Math.round((Math.max(...size) * dpi) / 72), angle: 0 }),
  )
  return Promise.all(drawn).finally(() => reader.close())
}
