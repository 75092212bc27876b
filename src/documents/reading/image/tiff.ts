import { LIMITS } from '../../model/limits.ts'
import { PIXELS } from '../caps.ts'
import { damaged, noSuchPage, tooManyPages, tooManyPixels } from '../child/faults.ts'
import type { Source } from '../child/source.ts'
import { type Directory, type Range, TiffFile } from './tiff-file.ts'

const TAG = { kind: 254, width: 256, height: 257, xResolution: 282, yResolution: 283 }
/** The tags of offsets and lengths: of strips, of tiles, and of an old-style JPEG. */
const DATA_TAGS = [
  [273, 279],
  [324, 325],
  [513, 514],
] as const

interface TiffPage {
  directory: Directory
  data: Range[]
  /** A fax's pixels are twice as tall as they are wide. */
  stretch: number
}

let last: { id: string; pages: TiffPage[] } | undefined

/** Refuses a file in which any page is cut short or too large, without decoding one. */
export async function tiffPages(source: Source): Promise<TiffPage[]> {
  if (last?.id === source.id) return last.pages
  const file = await TiffFile.open(source)
  const pages: TiffPage[] = []
  const seen = new Set<number>()
  for (let offset = file.first; offset !== 0; ) {
    if (seen.has(offset)) throw damaged('image')
    seen.add(offset)
    const directory = await file.directory(offset)
    const [kind = 0] = await file.numbers(directory, TAG.kind)
    const isThumbnail = kind % 2 === 1
    if (!isThumbnail) pages.push(await describe(file, directory))
    if (pages.length > LIMITS.pages || seen.size > 2 * LIMITS.pages) throw tooManyPages()
    offset = directory.next
  }
  if (pages.length === 0) throw damaged('image')
  last = { id: source.id, pages }
  return pages
}

async function describe(file: TiffFile, directory: Directory): Promise<TiffPage> {
  const first = async (tag: number): Promise<number> => (await file.numbers(directory, tag))[0] ?? 0
  const pixels = (await first(TAG.width)) * (await first(TAG.height))
  if (pixels > PIXELS.streamed) throw tooManyPixels(PIXELS.streamed)
  const data: Range[] = []
  for (const [offsetsTag, lengthsTag] of DATA_TAGS) {
    const lengths = await file.numbers(directory, lengthsTag)
    for (const [index, start] of (await file.numbers(directory, offsetsTag)).entries()) {
      const length = lengths[index] ?? file.size - start
      if (start + length > file.size) throw damaged('image')
      const previous = data.at(-1)
      if (previous && previous.start + previous.length === start) previous.length += length
      else data.push({ start, length })
    }
  }
  const ratio = (await first(TAG.xResolution)) / (await first(TAG.yResolution))
  return { directory, data, stretch: ratio >= 0.25 && ratio <= 4 ? ratio : 1 }
}

/**
 * The file with only this page in it, every byte where it was. The rest is never written to, so it
 * takes no memory, however many pages there are.
 */
export async function tiffPage(
  source: Source,
  number: number,
): Promise<{ bytes: Buffer; stretch: number }> {
  const pages = await tiffPages(source)
  const page = pages[number - 1]
  if (!page) throw noSuchPage(number, pages.length)
  const file = await TiffFile.open(source)
  const bytes = Buffer.alloc(source.size)
  const { directory, data, stretch } = page
  for (const range of [directory, ...directory.entries.values(), ...data]) {
    if (range.start + range.length <= file.size) bytes.set(await file.read(range), range.start)
  }
  await file.isolate(directory, bytes)
  return { bytes, stretch }
}
