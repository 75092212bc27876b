import type { DocumentFault } from '../../model/faults.ts'
import { PIXELS } from '../caps.ts'
import { damaged, tooManyPixels } from '../child/faults.ts'
import { loadSharp } from '../child/libraries.ts'
import { fitted, longerSide, type Raster, type Size, toRaster } from '../image/raster.ts'

// Left alone, pdf.js decodes every image of a page just to list what is on it, decodes JPEG ten
// times slower than sharp, and leaves out in silence an image that is too large or damaged. Mending
// that takes its internals, which is why its version is pinned.

interface Stream {
  dict?: { get(key: string, alias?: string): unknown }
}

interface Paint {
  image: Stream
  operatorList: { addOp(operator: number, operands: unknown[]): void }
}

type Method<This, Arguments extends unknown[]> = (
  this: This,
  ...args: Arguments
) => Promise<unknown>

export interface Internals {
  PartialEvaluator: {
    prototype: { buildPaintImageXObject: Method<{ parsingType3Font: boolean }, [Paint]> }
  }
  PDFImage: {
    buildImage: Method<unknown, [{ image: Stream }]>
    prototype: { createImageData: Method<{ image: Stream }, [forceRgba: boolean]> }
  }
  JpegStream: new () => Stream & { bytes: Uint8Array }
}

export interface PdfImage extends Size {
  /** If it needs nothing from the PDF to be decoded. */
  jpeg: Uint8Array | undefined
}

export interface ImageWatch {
  /** The longer side of the picture being drawn. Without it, images are listed and not decoded. */
  pixels?: number
  images: PdfImage[]
  fault?: DocumentFault
}

const RGB_24BPP = 2
/** A smaller image is an ornament, and the page is of use without it. */
const ESSENTIAL_PIXELS = 250_000

let watch: ImageWatch = { images: [] }

/** A child does one job at a time, so whatever pdf.js meets from now on belongs to this one. */
export function startWatch(pixels?: number): ImageWatch {
  watch = { pixels, images: [] }
  return watch
}

export function watchImages(
  { PartialEvaluator, PDFImage, JpegStream }: Internals,
  operators: { paintSolidColorImageMask: number },
): void {
  const jpegOf = (image: Stream): Uint8Array | undefined =>
    image instanceof JpegStream && isPlain(image) ? image.bytes : undefined

  const paint = PartialEvaluator.prototype.buildPaintImageXObject
  PartialEvaluator.prototype.buildPaintImageXObject = async function (args) {
    const { image, operatorList } = args
    const jpeg = jpegOf(image)
    const most = jpeg ? PIXELS.streamed : PIXELS.whole
    const layers = [image, image.dict?.get('SMask'), image.dict?.get('Mask')] as Stream[]
    const tooLarge = layers.some((layer) => area(layer) > most)
    if (tooLarge) watch.fault = tooManyPixels(most)
    if (watch.pixels === undefined && !this.parsingType3Font) {
      watch.images.push({ ...sizeOf(image), jpeg })
      operatorList.addOp(operators.paintSolidColorImageMask, [])
    } else if (!tooLarge) await noting(image, paint.call(this, args))
  }

  const build = PDFImage.buildImage
  PDFImage.buildImage = (args) => noting(args.image, build.call(PDFImage, args))

  const decode = PDFImage.prototype.createImageData
  PDFImage.prototype.createImageData = async function (...args) {
    const jpeg = args[0] ? undefined : jpegOf(this.image)
    const size = sizeOf(this.image)
    const wanted = fitted(size, Math.min(longerSide(size), watch.pixels ?? PIXELS.side))
    const raster = jpeg && (await decodeJpeg(jpeg, wanted, false))
    if (!raster) return noting(this.image, decode.apply(this, args))
    // pdf.js transfers the buffer, which sharp's does not allow.
    return { ...wanted, kind: RGB_24BPP, data: raster.data.slice(), interpolate: true }
  }
}

/** Nothing if it is one of those, from some scanners, that only pdf.js's lenient decoder reads. */
export async function decodeJpeg(
  jpeg: Uint8Array,
  size: Size,
  grey: boolean,
): Promise<Raster | undefined> {
  const sharp = await loadSharp()
  try {
    const image = sharp(jpeg, { failOn: 'error', limitInputPixels: PIXELS.streamed })
    if ((await image.metadata()).channels > 3) return undefined
    return await toRaster(image.resize({ ...size, fit: 'fill' }), grey)
  } catch {
    return undefined
  }
}

function noting(image: Stream, work: Promise<unknown>): Promise<unknown> {
  return work.catch((error) => {
    // That one only asks for more of the file.
    const failed = error?.name !== 'MissingDataException'
    if (failed && area(image) >= ESSENTIAL_PIXELS) watch.fault ??= damaged('image in the PDF')
    throw error
  })
}

function isPlain({ dict }: Stream): boolean {
  const [space] = [dict?.get('CS', 'ColorSpace')].flat() as ({ name?: string } | undefined)[]
  const ranges = (dict?.get('D', 'Decode') ?? []) as number[]
  return (
    /^((Device|Cal)(Gray|RGB)|ICCBased)$/.test(space?.name ?? '') &&
    ranges.every((value, index) => value === index % 2) &&
    !['SMask', 'Mask', 'OC'].some((key) => dict?.get(key))
  )
}

const sizeOf = (image: Stream | undefined): Size => ({
  width: Number(image?.dict?.get('W', 'Width')) || 0,
  height: Number(image?.dict?.get('H', 'Height')) || 0,
})

const area = (image: Stream | undefined): number => sizeOf(image).width * sizeOf(image).height
