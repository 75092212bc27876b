import type { PageText } from '../../model/page.ts'
import type { Raster } from '../image/raster.ts'
import type { Source } from './source.ts'

export interface View {
  /** Of the longer side. Without it, the page's own resolution, within the cap. */
  pixels?: number
  grey: boolean
}

/** What PDFs and images each do in their own way. */
export interface Format {
  count(source: Source): Promise<number>
  text(source: Source, page: number): Promise<PageText>
  /** The page as a viewer shows it, on white. */
  picture(source: Source, page: number, view: View): Promise<Raster>
}
