import type { Classification } from '../model/field.ts'
import type { NumberedPage } from '../model/page.ts'
import type { DocumentType } from '../model/pipeline.ts'
import { layOut } from './layout/cells.ts'
import { rowOf } from './layout/neighbours.ts'
import { heightOf, type Layout } from './layout/types.ts'
import { keyOf } from './phrase-tree.ts'
import { type Hit, phraseFinder } from './phrases.ts'
import { wordsOf } from './tokens.ts'

export type Kind = Pick<DocumentType, 'id' | 'keywords'>

/** Each keyword on a page, by how much it stands out: 1 in running text, up to 4.5 as a title. */
export type Mentions = Map<string, number>

/** From this weight, a keyword heads its page. */
export const TITLE = 2.5

export function mentionFinder(types: Kind[]): (layout: Layout) => Mentions {
  const find = phraseFinder(types.flatMap((type) => type.keywords))
  return (layout) => {
    const mentions: Mentions = new Map()
    for (const hit of find(layout)) {
      mentions.set(hit.key, Math.max(mentions.get(hit.key) ?? 0, prominence(hit, layout)))
    }
    return mentions
  }
}

function prominence({ first, last, start, end, mended }: Hit, layout: Layout): number {
  const opens = start === 0 && !/^\p{Ll}/u.test(first.text)
  const short = first.words.length <= 8 && !/\p{L}{4}[.,;]$/u.test(last.text)
  const rest = short ? wordsOf(first.text.slice(0, start) + last.text.slice(end, end + 100)) : []
  const capitals = first.text.length < 100 && first.text === first.text.toUpperCase()
  const named = short && (opens || capitals) && rest.filter((word) => word.length > 3).length <= 2
  // A line with an amount is an entry, whatever it names.
  const heading =
    named &&
    ![first, ...rowOf(layout, first)].some(({ text }) =>
      /\d[.,]\d\d(?![.,/-]?\d)/.test(text.slice(0, 100)),
    )
  const large = short && heightOf(first) > layout.size * 1.3
  const high = first.top - (layout.cells[0]?.top ?? 0) < 0.15
  const weight =
    1 + (heading ? 0.75 : 0) + (large ? 1.5 : 0) + ((heading || large) && high ? 1.25 : 0)
  return mended ? weight * 0.9 : weight
}

export function judge(pages: Mentions[], types: Kind[]): Classification {
  const weights: Mentions = new Map()
  pages.forEach((mentions, index) => {
    for (const [key, weight] of mentions) {
      // A document says what it is on its first page.
      weights.set(key, Math.max(weights.get(key) ?? 0, index === 0 ? weight : weight * 0.7))
    }
  })
  const matches = types.map(({ id, keywords }) => ({
    id,
    keys: [...new Set(keywords.map(keyOf))].filter((key) => weights.has(key)),
  }))
  const sharers = new Map<string, number>()
  for (const key of matches.flatMap(({ keys }) => keys))
    sharers.set(key, (sharers.get(key) ?? 0) + 1)
  // A long phrase is less likely to be there by chance, and a shared one tells less.
  const worth = (key: string): number =>
    ((weights.get(key) ?? 0) * (key.length >= 14 ? 1.5 : 1)) / (sharers.get(key) ?? 1) ** 2
  const [best, second] = matches
    .map(({ id, keys }) => ({ id, score: keys.reduce((sum, key) => sum + worth(key), 0) }))
    .sort((a, b) => b.score - a.score)
  const lead = best?.score ? 1 - (second?.score ?? 0) / best.score : 0
  if (!best || lead < 0.12) return { type: null, confidence: 0 }
  const confidence = Math.min(0.55 + lead * 0.55, 0.88 + best.score * 0.02, 0.99)
  return { type: best.id, confidence: Math.round(confidence * 100) / 100 }
}

/** The type whose keywords the pages have most, and most prominently. */
export function classify(pages: NumberedPage[], types: Kind[]): Classification {
  const mentionsOn = mentionFinder(types)
  const read = pages.filter((page) => page.words.length > 0)
  return judge(
    read.map((page) => mentionsOn(layOut(page))),
    types,
  )
}
