import type { NumberedPage } from '../model/page.ts'
import { judge, type Kind, mentionFinder, TITLE } from './classify.ts'
import { foldText } from './fold.ts'
import { layOut } from './layout/cells.ts'
import type { Layout } from './layout/types.ts'
import { phraseFinder } from './phrases.ts'

export const SEPARATORS = [
  'separator',
  'separator page',
  'separator sheet',
  'document separator',
  'separador',
  'separador de documentos',
  'hoja separadora',
  'página separadora',
  'hoja de separación',
]

const PAGE_COUNT =
  /(?<!\p{L})(?:page|pagina|pag|pg|hoja|sheet|seite)[.:]? ?(?:no\.? ?)?(\d{1,4}|[li|](?= (?:of|de) ))(?: ?(?:of|de|von|sur|di|\/) ?(\d{1,4}))?(?![\p{L}\d])/u
/** A page with more than these besides the phrase is one that mentions it. */
const WORDS_ON_SEPARATOR = 12

interface Count {
  page: number
  of: number | undefined
}

interface Sheet {
  number: number
  role: 'content' | 'blank' | 'separator'
  count: Count | undefined
  /** The type that its words give. */
  type: string | null
  /** That type, if the page has its title, or several of its keywords and hardly any other's. */
  declared: string | null
}

function countOn({ cells }: Layout): Count | undefined {
  const counts = cells.flatMap((cell): Count[] => {
    const text = foldText(cell.text)
    const match = PAGE_COUNT.exec(text)
    if (!match) return []
    const [all, page, of] = match
    // Not "see page 1" or "continued from page 1 of 3".
    const apart = !/\p{L} $/u.test(text.slice(0, match.index))
    const cited = /\b(?:see|on|from|to|in|ver|vease|la|en)\b ?$/.test(
      text.slice(0, match.index).slice(-8),
    )
    const ends = !/^ \p{L}/u.test(text.slice(match.index + all.length))
    if (cited || !(of || (apart && ends))) return []
    return [{ page: Number(page) || 1, of: of ? Number(of) : undefined }]
  })
  return counts.find((count) => count.of) ?? counts[0]
}

function sheetsOf(pages: NumberedPage[], types: Kind[], separators: string[]): Sheet[] {
  const mentionsOn = mentionFinder(types)
  const separatorsOn = phraseFinder(separators)
  const separates = (page: NumberedPage, layout: Layout): boolean =>
    page.words.length <= WORDS_ON_SEPARATOR + 40 &&
    separatorsOn(layout).some(({ first, last, start, end }) => {
      const own =
        first === last
          ? first.text.slice(start, end).split(' ').length
          : first.words.length + last.words.length
      const alone = !/\p{L}/u.test(first.text.slice(0, start) + last.text.slice(end))
      return page.words.length - own <= (alone ? WORDS_ON_SEPARATOR : WORDS_ON_SEPARATOR / 3)
    })
  return pages.map((page) => {
    const layout = layOut(page)
    const mentions = mentionsOn(layout)
    const titles = new Map([...mentions].filter(([, weight]) => weight >= TITLE))
    const { type, confidence } = judge([mentions], types)
    const plainly = judge([titles], types).type === type || (mentions.size > 1 && confidence > 0.9)
    const blank = page.state === 'blank' || (page.state === 'read' && page.words.length === 0)
    return {
      number: page.number,
      role: blank ? 'blank' : separates(page, layout) ? 'separator' : 'content',
      count: countOn(layout),
      declared: plainly ? type : null,
      type,
    }
  })
}

interface Section {
  pages: number[]
  type: string | null
  /** Of its last page, which may not print it. */
  count: Count | undefined
}

function goesOn({ count: before, type }: Section, { count, declared }: Sheet): boolean {
  if (!count) return false
  // A first page often has no number, but nor has a card that comes before a part of a bill.
  if (!before) return count.page > 1 && (type === null || (declared ?? type) === type)
  if (before.of !== undefined && count.page > before.of) return false
  return count.page > before.page && (!count.of || !before.of || count.of === before.of)
}

function startsAnew(section: Section, sheet: Sheet, afterBlank: boolean): boolean {
  if (goesOn(section, sheet)) return false
  if (sheet.count && (sheet.count.page === 1 || afterBlank)) return true
  if (sheet.declared !== null && sheet.declared !== section.type) return true
  const unfinished = section.count?.of !== undefined && section.count.page < section.count.of
  return afterBlank && !unfinished
}

/** The pages' numbers, by section. Blank and separator pages are in none. */
export function split(
  pages: NumberedPage[],
  types: Kind[],
  { maxPages, separators }: { maxPages: number; separators: string[] },
): number[][] {
  const sections: Section[] = []
  let open: Section | undefined
  let afterBlank = false
  for (const sheet of sheetsOf(pages, types, separators)) {
    if (sheet.role === 'separator') open = undefined
    if (sheet.role === 'content') {
      if (!open || startsAnew(open, sheet, afterBlank)) {
        open = { pages: [], type: null, count: undefined }
        sections.push(open)
      }
      open.type ??= open.pages.length === 0 ? sheet.type : sheet.declared
      open.count = sheet.count ?? (open.count && { ...open.count, page: open.count.page + 1 })
      open.pages.push(sheet.number)
    }
    afterBlank = sheet.role === 'blank'
  }
  return sections.flatMap((section) => inParts(section.pages, maxPages))
}

function inParts(pages: number[], most: number): number[][] {
  const parts: number[][] = []
  for (let from = 0; from < pages.length; from += most) parts.push(pages.slice(from, from + most))
  return parts
}
