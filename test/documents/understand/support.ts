import type { NumberedPage } from '../../../src/documents/model/page.ts'
import { Field } from '../../../src/documents/model/pipeline.ts'
import { extract } from '../../../src/documents/understand/index.ts'

export const LETTER = 0.008
export const LINE = 0.016

/** A page typed on a grid. A line that starts with "^" is in large type. */
export function page(text, { number = 1, confidence = 1, slope = 0 } = {}) {
  const words = text
    .replace(/^\n/, '')
    .split('\n')
    .flatMap((line, row) => {
      const scale = line.startsWith('^') ? 1.6 : 1
      return [...line.replace(/^\^/, '').matchAll(/[^ ]+/g)].map((match) => {
        const left = 0.05 + match.index * LETTER * scale
        const width = match[0].length * LETTER * scale
        const top = 0.05 + row * LINE + (left + width / 2) * 0.77 * slope
        return { text: match[0], box: [left, top, width, 0.011 * scale], confidence }
      })
    })
  return {
    number,
    state: words.length > 0 ? 'read' : 'blank',
    aspect: 0.77,
    angle: 0,
    words,
  } as NumberedPage
}

export function pages(...texts) {
  return texts.map((text, index) => page(text, { number: index + 1 }))
}

export function field(type, labels: string[] = [], more = {}) {
  return Field.parse({ id: 'it', type, labels, ...more })
}

/** What one field reads as, on one page. */
export function read(
  text,
  type,
  labels,
  { locale, ...options }: { locale?: string; confidence?: number; slope?: number } = {},
) {
  return extract([page(text, options)], [field(type, [labels].flat())], locale).it
}

/** Its value if it is sure, its doubt if not, and undefined if it is left out. */
export function outcome(reading) {
  return reading && (reading.confidence >= 0.8 ? reading.value : `(${reading.doubt})`)
}
