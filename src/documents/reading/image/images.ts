import type { Sharp } from 'sharp'
import { DocumentFault } from '../../model/faults.ts'
import { PIXELS } from '../caps.ts'
import { damaged, noSuchPage, tooManyPixels } from '../child/faults.ts'
import type { Format } from '../child/format.ts'
import { loadSharp } from '../child/libraries.ts'
import { RangeLost, type Source } from '../child/source.ts'
import { fitted, longerSide, type Size, toRaster } from './raster.ts'
import { tiffPage, tiffPages } from './tiff.ts'

export const images: Format = {
  count: (source) =>
    decoding(async () => {
      if (source.type === 'image/tiff') return (await tiffPages(source)).length
      // Only decoding shows that it is all there.
      const { image } = await open(source, 1)
      await image.resize(64, 64, { fit: 'fill', kernel: 'linear' }).raw().toBuffer()
      return 1
    }),

  text: (source, page) =>
    decoding(async () => {
      const { size } = await open(source, page)
      return { state: 'uncovered', aspect: size.width / size.height, angle: 0, words: [] }
    }),

  picture: (source, page, { pixels, grey }) =>
    decoding(async () => {
      const { image, size } = await open(source, page)
      const wanted = fitted(size, pixels ?? Math.min(longerSide(size), PIXELS.side))
      image.flatten({ background: 'white' }).resize({ ...wanted, fit: 'fill' })
      return toRaster(image, grey)
    }),
}

async function open(source: Source, page: number): Promise<{ image: Sharp; size: Size }> {
  const sharp = await loadSharp()
  const isTiff = source.type === 'image/tiff'
  if (!isTiff && page > 1) throw noSuchPage(page, 1)
  const { bytes, stretch } = isTiff
    ? await tiffPage(source, page)
    : { bytes: await source.read(0, source.size), stretch: 1 }
  // Many cameras' files earn a warning, and are whole.
  const image = sharp(bytes, { autoOrient: true, failOn: 'error', limitInputPixels: false })
  const { format, autoOrient, orientation = 1 } = await image.metadata()
  if (!['png', 'jpeg', 'webp', 'tiff'].includes(format)) throw damaged('image')
  const { width, height } = autoOrient
  if (width * height > PIXELS.streamed) throw tooManyPixels(PIXELS.streamed)
  const sideways = orientation > 4
  return {
    image,
    size: sideways ? { width: width * stretch, height } : { width, height: height * stretch },
  }
}

async function decoding<Result>(work: () => Promise<Result>): Promise<Result> {
  try {
    return await work()
  } catch (error) {
    throw error instanceof DocumentFault || error instanceof RangeLost ? error : damaged('image')
  }
}
