import { Context, Liquid, LiquidError, type Template, toValue, toValueSync } from 'liquidjs'
import { LRUCache } from 'lru-cache'
import { storableText } from '../../core/options.ts'
import { FILTERS, type Formatting, remembered } from './filters.ts'
import { type Filled, holeFor, withoutMarks } from './holes.ts'
import { characterBudget, checkTags, MOST_MEMORY, TemplateError, workBudget } from './limits.ts'

/** The others read files, or print without passing through `outputEscape`. */
const TAGS = ['assign', 'break', 'case', 'comment', 'continue', 'for', 'if', 'raw', 'unless', '#']

class Printed {
  readonly value: unknown

  constructor(value: unknown) {
    this.value = toValue(value)
  }
}

const liquid = new Liquid({
  templates: {},
  ownPropertyOnly: true,
  strictFilters: true,
  memoryLimit: MOST_MEMORY,
  // The library hands this result to the emitter untouched, which can then tell value from text.
  outputEscape: (value) => new Printed(value) as unknown as string,
})
for (const name of Object.keys(liquid.tags)) if (!TAGS.includes(name)) delete liquid.tags[name]
for (const name of Object.keys(liquid.filters)) delete liquid.filters[name]
for (const [name, filter] of Object.entries(FILTERS)) liquid.registerFilter(name, filter)

const parsed = new LRUCache<string, Template[]>({
  max: 5000,
  maxSize: 4_000_000,
  sizeCalculation: (_, source) => source.length + 1,
})

function explained<Result>(work: () => Result): Result {
  try {
    return work()
  } catch (error) {
    if (!LiquidError.is(error)) throw error
    if (error.originalError instanceof TemplateError) throw error.originalError
    throw new TemplateError(storableText(error.message, 300))
  }
}

export function parse(source: string): Template[] {
  return remembered(parsed, source, () =>
    explained(() => {
      const clean = withoutMarks(source)
      checkTags(clean)
      return liquid.parse(clean)
    }),
  )
}

export interface Setting {
  scope: object
  formatting: Formatting
  /** Texts that the hotel wrote, known by value. Only these may decide where a link leads. */
  trusted: ReadonlySet<unknown>
}

function textOf(value: unknown, spend: (characters: number) => void): string {
  if (Array.isArray(value)) {
    spend(2 * value.length)
    return value.map((item) => textOf(item, spend)).join(', ')
  }
  const text = value === undefined || typeof value === 'object' ? '' : String(value)
  spend(text.length)
  return text
    .toWellFormed()
    .replace(/\r\n?|[\u2028\u2029]/g, '\n')
    .replace(/[^\P{Cc}\n]/gu, ' ')
}

/** Runs the template, leaving a hole where each value goes. */
export function fill(source: string, { scope, formatting, trusted }: Setting): Filled {
  const templates = parse(source)
  const filled: Filled = { skeleton: '', values: [] }
  const spend = characterBudget()
  const links = new Set<unknown>()
  const write = (piece: unknown): void => {
    if (piece instanceof Printed) {
      const { value: raw } = piece
      const value = { raw, text: textOf(raw, spend), trusted: trusted.has(raw) || links.has(raw) }
      filled.skeleton += holeFor(value, filled.values.push(value) - 1)
    } else {
      spend(String(piece).length)
      filled.skeleton += piece
    }
  }
  const limits = { liquid, renderLimit: { check: workBudget() } }
  const options = { ...liquid.options, locale: formatting.locale }
  const context = new Context(scope, options, { sync: true }, limits as never)
  context.setRegister('formatting', formatting)
  context.setRegister('links', links)
  const emitter = { write, buffer: '' }
  explained(() => toValueSync(liquid.renderer.renderTemplates(templates, context, emitter)))
  return filled
}
