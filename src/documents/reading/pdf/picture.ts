import type { PDFDocumentProxy, PDFPageProxy } from 'pdfjs-dist'
import { PIXELS } from '../caps.ts'
import type { View } from '../child/format.ts'
import { edit, fitted, longerSide, type Raster, toRaster, turn } from '../image/raster.ts'
import { decodeJpeg, startWatch } from './images.ts'
import { apply, type Matrix, multiply, quarterOf } from './matrix.ts'
import { imageShare, type Survey } from './survey.ts'

/** For what has no resolution of its own. */
const DPI = 250

interface CanvasFactory {
  create(width: number, height: number): { canvas: { data(): Buffer } }
  destroy(made: object): void
}

export async function pictureOf(
  pdf: PDFDocumentProxy,
  page: PDFPageProxy,
  found: Survey,
  { pixels = ownPixels(page, found), grey }: View,
): Promise<Raster> {
  return (await scanOf(page, found, pixels, grey)) ?? (await render(pdf, page, pixels, grey))
}

function ownPixels(page: PDFPageProxy, found: Survey): number {
  const { width, height, userUnit } = page.getViewport({ scale: 1 })
  const [image, ...others] = found.images
  const isScan = image && others.length === 0 && imageShare(found, page) > 0.5
  const [a = 1, b = 0] = found.placements[0] ?? []
  const own = isScan ? image.width / Math.hypot(a, b) / userUnit : DPI / 72
  const scale = found.drawn ? Math.max(own, 200 / 72) : own
  return Math.round(Math.min(Math.max(Math.max(width, height) * scale, 64), PIXELS.side))
}

/** Most scanned pages are one JPEG and nothing else, and need no canvas. */
async function scanOf(
  page: PDFPageProxy,
  { images, placements, drawn }: Survey,
  pixels: number,
  grey: boolean,
): Promise<Raster | undefined> {
  const [jpeg, placement] = [images[0]?.jpeg, placements[0]]
  if (!jpeg || !placement || drawn || images.length > 1 || placements.length > 1) return undefined
  const { width, height, transform } = page.getViewport({ scale: 1 })
  // An image's first row is at the top of the unit square.
  const toView = multiply(multiply(transform as Matrix, placement), [1, 0, 0, -1, 0, 1])
  const angle = quarterOf(toView)
  const corners = (right: number, bottom: number): [number, number][] => [
    [0, 0],
    [right, 0],
    [right, bottom],
    [0, bottom],
  ]
  const fills = corners(1, 1).every(([x, y], index) => {
    const [left, top] = apply(toView, x, y)
    const [cornerX, cornerY] = corners(width, height)[(index + angle / 90) % 4] ?? [0, 0]
    return Math.hypot(left - cornerX, top - cornerY) < Math.max(width, height) / 400
  })
  if (!fills) return undefined
  const lying = angle % 180 === 0 ? { width, height } : { width: height, height: width }
  const raster = await decodeJpeg(jpeg, fitted(lying, pixels), grey)
  return raster && turn(raster, angle)
}

async function render(
  pdf: PDFDocumentProxy,
  page: PDFPageProxy,
  pixels: number,
  grey: boolean,
): Promise<Raster> {
  const natural = page.getViewport({ scale: 1 })
  const viewport = page.getViewport({ scale: pixels / longerSide(natural) })
  const size = fitted(natural, pixels)
  const factory = pdf.canvasFactory as CanvasFactory
  const made = factory.create(size.width, size.height)
  try {
    const watch = startWatch(pixels)
    await page.render({ canvas: made.canvas as never, viewport }).promise
    if (watch.fault) throw watch.fault
    const image = await edit({ ...size, data: made.canvas.data(), channels: 4 })
    return await toRaster(image.removeAlpha(), grey)
  } finally {
    factory.destroy(made)
  }
}
