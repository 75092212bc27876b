import { type Cell, overlap } from '../layout/types.ts'
import { wordsIn } from './caption.ts'
import { headsItems } from './items.ts'
import { beside, isFiller } from './places.ts'
import { type Candidate, candidate } from './sheet.ts'
import { REACH, type Search, valuesOf } from './typed-cells.ts'

const COLUMNS = 8

/** The amounts that follow the first on its line, up to the next words. */
function following(first: Candidate, { hit, sheet, ...search }: Search): Candidate[] {
  const amounts: Candidate[] = []
  const add = (cell: Cell, from: number): boolean => {
    const text = cell.text.slice(from, from + REACH)
    const all = valuesOf(text, { hit, sheet, ...search })
    const found = all.at(-1)
    // Words between two amounts are the label of the second.
    if (wordsIn(text.slice(all[0]?.end, found?.start ?? 0), sheet).length > 0) return false
    if (
      !found?.formed ||
      (cell !== hit.last && /\p{L}/u.test(text.slice(0, found.start) + text.slice(found.end)))
    )
      return false
    const one = candidate(
      sheet,
      cell,
      { ...found, start: found.start + from, end: found.end + from },
      first.standing,
    )
    if (one.excerpt.area.left >= first.excerpt.area.right) amounts.push(one)
    return true
  }
  if (sheet.labels.next(hit.last, hit.end) < hit.last.text.length) return []
  add(hit.last, hit.end)
  for (const cell of beside(hit, sheet).slice(0, COLUMNS)) {
    if (cell.left >= first.excerpt.area.right && !isFiller(cell, sheet) && !add(cell, 0)) break
  }
  return amounts
}

/** The amount that is a rate of the first, as in "VAT 20% on 100.00 20.00". */
function taxOn(
  base: Candidate,
  amounts: Candidate[],
  { hit, sheet }: Search,
): Candidate | undefined {
  const line = [
    hit.last.text.slice(Math.max(hit.start - 12, 0), hit.end + REACH),
    ...beside(hit, sheet)
      .slice(0, COLUMNS)
      .map((cell) => cell.text.slice(0, 12)),
  ]
  const rate = Number(/(\d{1,2}(?:[.,]\d{1,3})?) ?%/.exec(line.join(' '))?.[1]?.replace(',', '.'))
  const tax = (Number(base.meaning.value) * rate) / 100
  return amounts.find(
    ({ meaning }) =>
      Math.abs(Number(meaning.value) - tax) <= (meaning.value?.includes('.') ? 0.02 : 1),
  )
}

/** A label's line may have several figures: a count, a base, or one amount for each column. */
export function alongRow(first: Candidate, inline: boolean, search: Search): Candidate[] {
  const others = search.type === 'money' ? following(first, search) : []
  if (others.length === 0) return [first]
  const tax = taxOn(first, others, search)
  if (tax) return [{ ...tax, standing: Math.max(tax.standing, first.standing > 0 ? 0.88 : 0) }]
  if (inline) return [first]
  // In a table's last row, its own amount is in the column that the same label heads.
  const { hit, sheet } = search
  const heads = (sheet.labels.byKey.get(hit.key) ?? []).filter(
    ({ last }) => last.bottom < hit.last.top,
  )
  const own = [first, ...others].filter(({ excerpt }) =>
    heads.some((head) => overlap(head.last, excerpt.area) > 0 && headsItems(head, sheet)),
  )
  if (own.length === 1) return own
  return /^\d+$/.test(first.excerpt.text) ? others : [first, ...others]
}
