/** Left, top, width and height, as shares of the upright page. */
export type Box = [left: number, top: number, width: number, height: number]

export interface Word {
  text: string
  box: Box
  /** From 0 to 1. A text layer's words have 1. */
  confidence: number
}

export interface PageText {
  /**
   * `uncovered`: what is on the page is not all in `words`, as with a scan's text layer.
   * `unreadable`: it was tried, and there are marks that could not be read.
   */
  state: 'read' | 'blank' | 'uncovered' | 'unreadable'
  /** The upright page's width over its height. */
  aspect: number
  /** Degrees clockwise that the page was turned to stand upright, skew included. */
  angle: number
  /** In reading order. */
  words: Word[]
}

export interface NumberedPage extends PageText {
  /** In the whole document, from 1. */
  number: number
}

export const FILE_TYPES = [
  'application/pdf',
  'image/png',
  'image/jpeg',
  'image/webp',
  'image/tiff',
] as const

export type FileType = (typeof FILE_TYPES)[number]
