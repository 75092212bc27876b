import type { Page } from '../entry.ts'

export interface Excerpt {
  /** Empty if the pages have no words. */
  text: string
  /** Those that the text is from. */
  pages: Page[]
}

const GAP = '\n[Part of the document is left out here.]\n'
const SHARE_OF_END = 0.25

/** The pages' text. If it is too long, its start and its end, which is where totals are. */
export function excerptOf(pages: readonly Page[], most: number): Excerpt {
  const written = pages.filter(({ words }) => words.length > 0)
  const whole = take(written, most + 1)
  const text = whole.map(({ text }) => text).join('')
  if (text.length <= most) return { text, pages: written }
  const endLength = Math.floor(most * SHARE_OF_END)
  const startLength = most - endLength - GAP.length
  const end = take(written.toReversed(), endLength).reverse()
  const endText = end.map(({ text }) => text).join('')
  return {
    text: (text.slice(0, startLength) + GAP + endText.slice(-endLength)).toWellFormed(),
    pages: [...new Set([...take(written, startLength), ...end].map(({ page }) => page))],
  }
}

/** Laying a page out takes time, so it stops at the page that reaches `length`. */
function take(pages: Page[], length: number): { page: Page; text: string }[] {
  const taken = []
  let left = length
  for (const page of pages) {
    if (left <= 0) break
    const text = `[Page ${page.number}]\n${page.text}\n`
    taken.push({ page, text })
    left -= text.length
  }
  return taken
}
