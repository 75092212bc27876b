import { type Duration, toTimerMs } from '../../core/duration.ts'
import {
  checkFunction,
  checkInteger,
  checkOneOf,
  checkOptions,
  invalidOption,
} from '../../core/options.ts'
import { checkSchema, type Schema } from '../../core/schema.ts'
import { checkCapacity } from '../../engine/capacity/definition.ts'
import type { Capacity } from '../../index.ts'
import type { Classification, Readings } from '../model/field.ts'
import type { NumberedPage, PageText } from '../model/page.ts'
import type { DocumentType, FieldOutline } from '../model/pipeline.ts'
import type { Content } from '../store/contents.ts'

export type TypeOutline = Pick<DocumentType, 'id' | 'keywords' | 'description'>
export type { FieldOutline }
export type Page = NumberedPage & { text: string }

/** By what an entry gives: what it reads, and what it returns. */
export interface Kinds {
  text: {
    input: { page: number; languages: string[] }
    output: Pick<PageText, 'words'> & Partial<PageText>
  }
  sections: { input: { pages: Page[]; types: TypeOutline[] }; output: number[][] }
  type: { input: { pages: Page[]; types: TypeOutline[] }; output: Classification }
  fields: {
    input: { pages: Page[]; type: string; fields: FieldOutline[]; locale?: string }
    output: Readings
  }
  data: { input: { pages: Page[]; type: string | null; fields: Readings }; output: unknown }
}

export type Gives = keyof Kinds

export const GIVES: readonly Gives[] = ['text', 'sections', 'type', 'fields', 'data']

export interface EntryContext<Settings = unknown> {
  tenant: string
  /** The step's `with`, as the entry's schema returns it. */
  settings: Settings
  /** The same on every attempt at one result. Give it to a provider that takes idempotency keys. */
  key: string
  /** In a paid entry it is an effect's, and knows whether a request left. */
  fetch: typeof globalThis.fetch
  abortSignal: AbortSignal
  /** A JPEG of a page, upright if its text has been read. In a paid entry, call it before `fetch`. */
  image(page: number): Promise<Buffer>
  /** @internal */
  content: Content
}

export interface Paid {
  /** How long the provider gives the first answer again for a repeated `key`. */
  keyLifetime?: Duration
  /** How often to pay again when an answer is lost, before a person is asked. Default 0. */
  repeatInDoubt?: number
  /** The longest that one call may take. Default 2m. A step's own `timeout` can only shorten it. */
  timeout?: Duration
}

export interface EntryOptions<Kind extends Gives = Gives, Settings = unknown> {
  /** What a pipeline's step names in `use`. */
  name: string
  /** Raise it when `run` would give other results, so that the stored ones are not reused. */
  version?: number
  description?: string
  gives: Kind
  /** Checks a step's `with`. Without it, the entry takes none. */
  settings?: Schema<unknown, Settings>
  capacity?: Capacity
  /** Makes each call an effect, which is never repeated on a guess. */
  paid?: boolean | Paid
  run(
    input: Kinds[Kind]['input'],
    context: EntryContext<Settings>,
  ): Kinds[Kind]['output'] | PromiseLike<Kinds[Kind]['output']>
}

export class Entry {
  readonly name: string
  /** @internal */
  readonly options: EntryOptions
  /** @internal */
  readonly paid: (Paid & { timeout: Duration }) | undefined

  constructor(options: EntryOptions) {
    checkOptions('catalogueEntry', options, [
      'name',
      'version',
      'description',
      'gives',
      'settings',
      'capacity',
      'paid',
      'run',
    ])
    const { name, version = 1, paid = false } = options
    if (typeof name !== 'string' || !/^[a-z][a-z0-9.-]{0,63}$/.test(name) || name in {}) {
      throw invalidOption("An entry's name", name, 'lower-case letters, digits, dots and dashes')
    }
    const of = (option: string): string => `${option} of entry "${name}"`
    checkInteger(of('version'), version, 1)
    checkOneOf(of('gives'), options.gives, GIVES)
    checkSchema(of('settings'), options.settings)
    checkCapacity(of('capacity'), options.capacity)
    checkFunction(of('run'), options.run)
    const terms = paid === true ? {} : paid
    if (terms) checkOptions(of('paid'), terms, ['keyLifetime', 'repeatInDoubt', 'timeout'])
    this.name = name
    this.options = { ...options, version }
    this.paid = terms
      ? { ...terms, timeout: toTimerMs(of('timeout'), terms.timeout ?? '2m') }
      : undefined
  }
}

/** Declares a capability that pipelines can `use`. Give it to `documents({ entries })`. */
export function catalogueEntry<Kind extends Gives, Settings = Record<string, never>>(
  options: EntryOptions<Kind, Settings>,
): Entry {
  return new Entry(options as EntryOptions)
}
