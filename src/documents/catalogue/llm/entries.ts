import { z } from 'zod'
import { Rejected } from '../../../index.ts'
import { filledText } from '../../../server/schemas/common.ts'
import type { Classification, Readings } from '../../model/field.ts'
import { locate } from '../../understand/index.ts'
import { catalogueEntry, type Entry, type EntryContext, type Kinds, type Page } from '../entry.ts'
import type { Answer } from './answer.ts'
import { ask } from './chat.ts'
import { type Endpoint, type ModelOptions, toEndpoint } from './endpoint.ts'
import { excerptOf } from './excerpt.ts'
import { classifyTask, extractTask } from './tasks.ts'

interface Settings {
  model: string
  instructions?: string
  maxCharacters: number
}

/** What the model said, and the pages that it saw. */
interface Heard {
  answer: Answer
  pages: Page[]
}

const NO_MODEL =
  'No model is set up. Set CERTEZA_MODEL_URL, CERTEZA_MODEL and, if it needs one, CERTEZA_MODEL_KEY on every server and worker, or give documents({ model })'

// A model's own figure for its confidence means little, so it is asked for a quote instead.
const QUOTED = 0.85
const UNSUPPORTED = 0.5
const QUOTE = { id: 'quote', type: 'text' as const, labels: [], required: false }

/** Without an endpoint they are in the catalogue all the same, and their settings say what to set. */
export function modelEntries(options: ModelOptions | undefined): Entry[] {
  const endpoint = options === undefined ? undefined : toEndpoint(options)
  const terms = { paid: { timeout: '10m' }, capacity: endpoint?.capacity } as const

  async function hear(
    task: string,
    all: Page[],
    { settings, fetch }: EntryContext<Settings>,
  ): Promise<Heard> {
    if (!endpoint) throw new Rejected(`${NO_MODEL}.`)
    const { model, instructions, maxCharacters } = settings
    const { text, pages } = excerptOf(all, maxCharacters)
    if (text === '') return { answer: new Map(), pages }
    const chat = { model, task: instructions ? `${task}\n\n${instructions}` : task, document: text }
    return { answer: await ask(endpoint, chat, fetch), pages }
  }

  return [
    catalogueEntry({
      ...terms,
      name: 'llm-classify',
      description: "Asks a language model for a section's type",
      gives: 'type',
      settings: settingsOf(endpoint, 8000),
      run: async (input, context) =>
        typeIn(await hear(classifyTask(input.types), input.pages, context), input),
    }),
    catalogueEntry({
      ...terms,
      name: 'llm-extract',
      description: 'Asks a language model for fields, and checks that the page has each value',
      gives: 'fields',
      settings: settingsOf(endpoint, 40_000),
      run: async (input, context) =>
        fieldsIn(await hear(extractTask(input.type, input.fields), input.pages, context), input),
    }),
  ]
}

/** The default model is filled in here, which makes its name part of a result's address. */
function settingsOf(endpoint: Endpoint | undefined, characters: number): z.ZodType<Settings> {
  const model = filledText(255).meta({ description: "Default: the installation's" })
  return z
    .strictObject({
      model: endpoint ? model.default(endpoint.name) : model.optional(),
      instructions: filledText(4000).optional().meta({ description: 'Added to the prompt' }),
      maxCharacters: z
        .int()
        .min(500)
        .max(400_000)
        .default(characters)
        .meta({ description: 'Of a longer text, only the start and the end are sent' }),
    })
    .refine(() => endpoint !== undefined, NO_MODEL) as z.ZodType<Settings>
}

function typeIn({ answer, pages }: Heard, { types }: Kinds['type']['input']): Classification {
  const type = types.find(({ id }) => id === answer.get('type'))
  if (!type) return { type: null, confidence: 0 }
  const { page } = locate(pages, QUOTE, answer.get('quote') ?? '', undefined)
  return { type: type.id, confidence: page === undefined ? UNSUPPORTED : QUOTED }
}

function fieldsIn(
  { answer, pages }: Heard,
  { fields, locale }: Kinds['fields']['input'],
): Readings {
  const readings: Readings = {}
  for (const field of fields) {
    const text = answer.get(field.id)
    if (text) readings[field.id] = locate(pages, field, text, locale)
  }
  return readings
}
