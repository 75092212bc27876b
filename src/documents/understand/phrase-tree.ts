import { lower, plain } from './fold.ts'
import { outline } from './slips.ts'
import { wordsOf } from './tokens.ts'

/** Phrases by their outlines, a character at each branch. */
export interface Tree {
  next: Map<string, Tree>
  /** Of the phrases that end here. */
  keys: string[]
}

/** The same for "Sub-total" and "SUBTOTAL", and for "Invoice #" and "Invoice number". */
export function keyOf(phrase: string): string {
  return wordsOf(plain(phrase)).join('')
}

export function treeOf(phrases: string[]): Tree {
  const root: Tree = { next: new Map(), keys: [] }
  for (const phrase of new Set(phrases)) {
    const key = keyOf(phrase)
    if (key === '') continue
    const spaced = wordsOf(plain(phrase)).map(outline).join('')
    // OCR may run a phrase's words together, and then "number" is not seen as a word.
    const glued = outline(lower(plain(phrase)).replace(/[^\p{L}\p{M}\d#]/gu, ''))
    for (const spelling of [spaced, glued]) {
      let node = root
      for (const character of spelling) {
        const next = node.next.get(character) ?? { next: new Map(), keys: [] }
        node.next.set(character, next)
        node = next
      }
      if (!node.keys.includes(key)) node.keys.push(key)
    }
  }
  return root
}

export function follow(from: Tree, text: string): Tree | undefined {
  let node: Tree | undefined = from
  for (const character of text) {
    node = node.next.get(character)
    if (!node) break
  }
  return node
}
