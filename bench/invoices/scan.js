import { createCipheriv } from 'node:crypto'
import { PDFDocument } from '@cantoo/pdf-lib'
import { getDocument } from 'pdfjs-dist/legacy/build/pdf.mjs'
import sharp from 'sharp'
import { FONT_FOLDER } from './sheet.js'

/** The PDF as an office scanner returns it: a grey JPEG a page, askew, soft and grainy, with no text. */
export async function scan(bytes, scanner) {
  const scanned = await PDFDocument.create({ updateMetadata: false })
  for await (const jpeg of pageImages(bytes, scanner)) {
    const image = await scanned.embedJpg(new Uint8Array(jpeg))
    const size = image.scale(72 / scanner.dpi)
    scanned.addPage([size.width, size.height]).drawImage(image, size)
  }
  return Buffer.from(await scanned.save())
}

export async function* pageImages(bytes, scanner) {
  const source = await getDocument({
    data: new Uint8Array(bytes),
    standardFontDataUrl: FONT_FOLDER,
  }).promise
  for (let number = 1; number <= source.numPages; number++) {
    const page = await source.getPage(number)
    const viewport = page.getViewport({ scale: scanner.dpi / 72 })
    const [width, height] = [viewport.width, viewport.height].map(Math.round)
    const { canvas, context } = source.canvasFactory.create(width, height)
    await page.render({ canvas, viewport }).promise
    const { data } = context.getImageData(0, 0, width, height)
    yield await degrade(sharp(data, { raw: { width, height, channels: 4 } }), scanner)
  }
  await source.destroy()
}

async function degrade(image, { degrees, blur, noise, quality }) {
  const turned = image
    .removeAlpha()
    .rotate(degrees, { background: '#fff' })
    .blur({ sigma: blur, precision: 'float', minAmplitude: 0.01 })
  const { data, info } = await turned.greyscale().raw().toBuffer({ resolveWithObject: true })
  // A cipher's stream is a quick source of grain that is the same every time.
  const grain = createCipheriv('aes-128-ctr', Buffer.alloc(16), Buffer.alloc(16)).update(
    Buffer.alloc(data.length),
  )
  const pixels = Uint8ClampedArray.from(data)
  // Ink is never black, nor paper white.
  for (let at = 0; at < pixels.length; at++)
    pixels[at] = 25 + data[at] * 0.85 + (grain[at] / 128 - 1) * noise
  const raw = { width: info.width, height: info.height, channels: 1 }
  return sharp(pixels, { raw }).toColourspace('b-w').jpeg({ quality }).toBuffer()
}
