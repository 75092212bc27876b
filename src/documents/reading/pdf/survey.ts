import type { PDFPageProxy } from 'pdfjs-dist'
import { type PdfImage, startWatch } from './images.ts'
import { loadPdfjs } from './library.ts'
import { IDENTITY, type Matrix, multiply } from './matrix.ts'

/** What a page paints, found without drawing it. */
export interface Survey {
  images: PdfImage[]
  /** Where each was put: from the unit square to the page's space. */
  placements: Matrix[]
  /** It paints something that is not an image. Invisible text is not painted. */
  drawn: boolean
  /** In numbers that describe filled shapes, such as letters turned into outlines. */
  outlines: number
  /** In ems, by font and character. */
  widths: Map<string, Map<string, number>>
}

const INVISIBLE = 3
/** It takes more numbers than a rectangle, even one with round corners, to outline most letters. */
const PLAIN_SHAPE = 48

export async function survey(page: PDFPageProxy): Promise<Survey> {
  const { OPS } = (await loadPdfjs()).pdfjs
  const { images } = startWatch()
  const { fnArray, argsArray } = await page.getOperatorList()
  const found: Survey = { images, placements: [], drawn: false, outlines: 0, widths: new Map() }
  let state = { matrix: IDENTITY, font: '', textMode: 0 }
  const saved: (typeof state)[] = []
  const transform = (matrix: Matrix | null): void => {
    if (matrix) state = { ...state, matrix: multiply(state.matrix, matrix) }
  }

  for (const [index, operator] of fnArray.entries()) {
    const args = argsArray[index]
    switch (operator) {
      case OPS.save:
      case OPS.paintFormXObjectBegin:
        saved.push(state)
        transform(args?.[0])
        break
      case OPS.restore:
      case OPS.paintFormXObjectEnd:
        state = saved.pop() ?? state
        break
      case OPS.transform:
        transform(args)
        break
      case OPS.setFont:
        state = { ...state, font: args[0] }
        break
      case OPS.setTextRenderingMode:
        state = { ...state, textMode: args[0] }
        break
      case OPS.showText:
        found.drawn ||= state.textMode !== INVISIBLE
        noteWidths(found, state.font, args[0])
        break
      case OPS.constructPath: {
        const length = args[1]?.[0]?.length ?? 0
        found.drawn ||= args[0] !== OPS.endPath
        if (args[0] !== OPS.stroke && length > PLAIN_SHAPE) found.outlines += length
        break
      }
      case OPS.paintSolidColorImageMask:
      case OPS.paintImageXObject:
      case OPS.paintImageMaskXObject:
        found.placements.push(state.matrix)
        break
      case OPS.shadingFill:
      case OPS.beginAnnotation:
        found.drawn = true
    }
  }
  return found
}

type Glyph = number | null | { unicode: string; width: number }

function noteWidths({ widths }: Survey, font: string, glyphs: Glyph[]): void {
  const known = widths.get(font) ?? new Map<string, number>()
  widths.set(font, known)
  for (const glyph of glyphs) {
    if (glyph && typeof glyph === 'object') known.set(glyph.unicode, glyph.width / 1000)
  }
}

/** The share of the page under images. Those in a pattern could be anywhere. */
export function imageShare({ images, placements }: Survey, page: PDFPageProxy): number {
  if (images.length > placements.length) return 1
  const [left = 0, bottom = 0, right = 1, top = 1] = page.view
  const covered = placements.reduce((sum, [a, b, c, d]) => sum + Math.abs(a * d - b * c), 0)
  return covered / ((right - left) * (top - bottom))
}
