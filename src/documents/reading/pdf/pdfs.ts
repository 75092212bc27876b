import type { PDFDocumentProxy, PDFPageProxy } from 'pdfjs-dist'
import { LIMITS } from '../../model/limits.ts'
import type { PageText } from '../../model/page.ts'
import { damaged, noSuchPage, tooManyPages } from '../child/faults.ts'
import type { Format } from '../child/format.ts'
import type { Source } from '../child/source.ts'
import { type Raster, turn } from '../image/raster.ts'
import { inspect } from '../scan/inspect.ts'
import { isGarbage, lettersIn, mayHideText, showsMore } from './coverage.ts'
import { layOut, uprightAngle } from './layout.ts'
import { withPdf } from './open.ts'
import { pictureOf } from './picture.ts'
import { runsOf } from './runs.ts'
import { imageShare, survey } from './survey.ts'

/** Enough to tell letters from other marks, though not to read them. */
const GLANCE_PIXELS = 1400

export const pdfs: Format = {
  count: (source) =>
    withPdf(source, async (pdf) => {
      if (pdf.numPages > LIMITS.pages) throw tooManyPages()
      if (pdf.numPages < 1) throw damaged('PDF')
      await pdf.getPage(pdf.numPages)
      return pdf.numPages
    }),

  text: (source, number) => withPage(source, number, readText),

  picture: (source, number, view) =>
    withPage(source, number, async (pdf, page) => pictureOf(pdf, page, await survey(page), view)),
}

function withPage<Result>(
  source: Source,
  number: number,
  work: (pdf: PDFDocumentProxy, page: PDFPageProxy) => Promise<Result>,
): Promise<Result> {
  return withPdf(source, async (pdf) => {
    if (number > pdf.numPages) throw noSuchPage(number, pdf.numPages)
    const page = await pdf.getPage(number)
    return work(pdf, page).finally(() => page.cleanup())
  })
}

async function readText(pdf: PDFDocumentProxy, page: PDFPageProxy): Promise<PageText> {
  const found = await survey(page)
  const runs = await runsOf(page, found)
  const garbage = isGarbage(runs.map(({ text }) => text).join(' '))
  const angle = uprightAngle(runs, page.getViewport({ scale: 1 }))
  const upright = page.getViewport({ scale: 1, rotation: (page.rotate + angle) % 360 })
  const words = garbage ? [] : layOut(runs, upright)
  const share = imageShare(found, page)
  const glance = async (): Promise<Raster> =>
    turn(await pictureOf(pdf, page, found, { pixels: GLANCE_PIXELS, grey: true }), angle)

  async function judge(): Promise<PageText['state']> {
    if (garbage || (share > 0.5 && lettersIn(words) < 4)) return 'uncovered'
    if (words.length > 0) {
      const more = mayHideText(found, share, words) && showsMore(await glance(), words)
      return more ? 'uncovered' : 'read'
    }
    if (share > 0) return 'uncovered'
    return !found.drawn || inspect(await glance()).blank ? 'blank' : 'uncovered'
  }

  return { state: await judge(), aspect: upright.width / upright.height, angle, words }
}
