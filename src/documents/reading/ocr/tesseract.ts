import { DocumentFault } from '../../model/faults.ts'
import type { Box, Word } from '../../model/page.ts'
import type { Raster } from '../image/raster.ts'
import { cleanText, type Edges } from '../words.ts'

/** From a PGM image to Tesseract's table of words. */
export type Engine = (image: Buffer) => Promise<string>

export const PARAMETERS = {
  // One block of lines, and none of them light on dark: see scan/sheet.ts.
  tessedit_do_invert: '0',
  tessedit_pageseg_mode: '6',
}

/** Raw, since compressing a page and expanding it again would take a tenth as long as reading it. */
export const toPgm = ({ data, width, height }: Raster): Buffer =>
  Buffer.concat([Buffer.from(`P5\n${width} ${height}\n255\n`), data])

/** Its models have no "º", which is on most Spanish invoices. */
const MISREAD_NUMERO = /^(N\.?)[*?”"](?=[.:]?$)/

export function parseWords(table: string, boxOf: (edges: Edges) => Box): Word[] {
  return table.split('\n').flatMap((row) => {
    const cells = row.split('\t')
    const text = cleanText(cells[11] ?? '')
      .trim()
      .replace(MISREAD_NUMERO, '$1º')
    if (cells[0] !== '5' || text === '') return []
    const [left = 0, top = 0, width = 0, height = 0, percent = 0] = cells.slice(6, 11).map(Number)
    const box = boxOf([left, top, left + width, top + height])
    return { text, box, confidence: Math.round(Math.max(0, percent)) / 100 }
  })
}

export function checkLanguages(
  wanted: string[],
  known: readonly string[],
  engine: string,
  remedy: string,
): void {
  const absent = wanted.filter((language) => !known.includes(language))
  if (wanted.length > 0 && absent.length === 0) return
  throw new DocumentFault(
    'bad_configuration',
    `${engine} cannot read the language "${absent.join('", "')}": it has ${known.join(', ')}. ` +
      `Change the pipeline's languages, or ${remedy}.`,
  )
}
