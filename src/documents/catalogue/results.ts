import type { Blobs } from '../../index.ts'
import { DocumentFault } from '../model/faults.ts'
import type { NumberedPage, PageText } from '../model/page.ts'
import type { PageRef } from '../model/section.ts'
import { digestOf, getJson } from '../store/blobs.ts'
import { type Content, IMAGE_PIXELS } from '../store/contents.ts'
import { mapAtMost } from '../store/pace.ts'
import { textOf } from '../understand/index.ts'
import type { Entry, EntryContext } from './entry.ts'
import { checkOutput, type Stored } from './outputs.ts'

/** All that an entry is given. It can read nothing else, so equal requests have equal results. */
export interface Request {
  settings: unknown
  /** Its input, with references in place of pages. */
  input: { pages?: PageRef[] } & Record<string, unknown>
}

interface CallContext extends Pick<EntryContext, 'tenant' | 'key' | 'fetch' | 'abortSignal'> {
  /** Wraps our own work for the entry. */
  unsent?: (work: () => Promise<Buffer>) => Promise<Buffer>
}

const NO_TEXT: PageText = { state: 'unreadable', aspect: 1, angle: 0, words: [] }

/** Where a request's result is, if it has one. The content's own prefix stands for tenant and hash. */
export function addressOf(content: Content, entry: Entry, request: Request): string {
  return content.key(`results/${digestOf([entry.name, entry.options.version, request])}`)
}

export function outputOf<Output>(stored: Stored<Output>, entry = 'An entry'): Output {
  if (stored.invalid === undefined) return stored.output
  throw new DocumentFault(
    'bad_configuration',
    `${entry} gave a result of the wrong shape (${stored.invalid}). Mend it, and raise its version.`,
  )
}

export async function readPage(blobs: Blobs, { number, key }: PageRef): Promise<NumberedPage> {
  const text = key === null ? NO_TEXT : outputOf(await getJson<Stored<PageText>>(blobs, key))
  return { ...text, number }
}

/** Reads all that the entry needs, and gives the call to make. */
export async function prepareCall(
  entry: Entry,
  content: Content,
  { settings, input }: Request,
): Promise<(context: CallContext) => Promise<Stored>> {
  const pages =
    input.pages &&
    (await mapAtMost(input.pages, async (ref) => {
      const page = await readPage(content.blobs, ref)
      return {
        ...page,
        // Most entries read only the words.
        get text(): string {
          return textOf(page)
        },
      }
    }))
  return async ({ unsent = (work) => work(), ...context }) => {
    const image = (page: number): Promise<Buffer> => {
      const angle = pages?.find(({ number }) => number === page)?.angle ?? 0
      return unsent(() => content.image(page, angle, IMAGE_PIXELS.large, context.abortSignal))
    }
    const given = (pages ? { ...input, pages } : input) as never
    const output = await entry.options.run(given, { ...context, settings, content, image })
    return checkOutput(entry.options.gives, output)
  }
}
