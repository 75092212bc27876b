import { LRUCache } from 'lru-cache'
import MarkdownIt, { type Token } from 'markdown-it'
import { remembered } from './filters.ts'
import { splitAtUrls } from './holes.ts'

// With indented code on, text indented inside a Liquid tag would turn into a code block.
const markdown = new MarkdownIt({ html: false }).disable('code')
// Addresses are checked and encoded once their holes are filled.
markdown.normalizeLink = (url) => url
markdown.normalizeLinkText = (text) => text
markdown.validateLink = () => true

export const escapeHtml = (text: string): string =>
  markdown.utils.escapeHtml(text).replaceAll("'", '&#39;')

// A skeleton holds no guest's data, so one parse serves every guest who takes the same branches.
const parsed = new LRUCache<string, Token[]>({
  max: 2000,
  maxSize: 1_000_000,
  sizeCalculation: (_, skeleton) => skeleton.length + 1,
})

export function tokensOf(skeleton: string): Token[] {
  return remembered(parsed, skeleton, () =>
    markdown.parse(skeleton, {}).flatMap((token) => {
      return token.type === 'inline' ? (token.children ?? []) : [token]
    }),
  )
}

export function targetOf(token: Token): string {
  return String(token.attrGet(token.type === 'image' ? 'src' : 'href') ?? '')
}

export const writtenUrls = (skeleton: string): string[] =>
  splitAtUrls(skeleton).filter((_, position) => position % 2 === 1)

/** Every address that a link, an image or the text itself names, with its holes. */
export function linksOf(skeleton: string): string[] {
  return tokensOf(skeleton).flatMap((token) => {
    if (token.type === 'link_open' || token.type === 'image') return [targetOf(token)]
    return token.type === 'text' ? writtenUrls(token.content) : []
  })
}
