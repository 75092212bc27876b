const MB = 2 ** 20

export interface Caps {
  /** Resident, of one child: the heap's limit sees neither WebAssembly nor native memory. */
  memoryBytes: number
  /** A child that holds more after a job is replaced, since WebAssembly never gives memory back. */
  restingBytes: number
  /** So is one that has grown this much since it was warm: tesseract.js keeps a little of each page. */
  growthBytes: number
  ocrMs: number
  /** For any job but OCR. */
  lightMs: number
  /** Until a child, or the copy of a file, that nobody uses is let go. */
  idleMs: number
}

export const CAPS: Caps = {
  memoryBytes: 1536 * MB,
  restingBytes: 512 * MB,
  growthBytes: 64 * MB,
  ocrMs: 300_000,
  lightMs: 120_000,
  idleMs: 60_000,
}

export const PIXELS = {
  /** Of an image that is scaled down while it is decoded. */
  streamed: 150_000_000,
  /** Of an image in a PDF that must be decoded whole. */
  whole: 80_000_000,
  /** The longer side of what is OCRed or drawn: A4 at 300 dpi. */
  side: 3508,
} as const
