import { z } from 'zod'
import type { Capacity } from '../../index.ts'
import { LIMITS } from '../model/limits.ts'
import { Phrase } from '../model/values.ts'
import { IMAGE_PIXELS } from '../store/contents.ts'
import { classify, extract, SEPARATORS, split } from '../understand/index.ts'
import { catalogueEntry, type Entry } from './entry.ts'

export const READ_TEXT = 'read-text'

/** Parsing has a line of its own, so that a text PDF does not wait behind other people's scans. */
export interface Lines {
  parsing: Capacity
  ocr: Capacity
}

export function builtInEntries(lines: Lines): Entry[] {
  return [
    catalogueEntry({
      name: 'split',
      description: 'Makes sections at blank and separator pages, and where another document begins',
      gives: 'sections',
      settings: z.strictObject({
        maxPages: z.int().min(1).max(LIMITS.pages).default(50),
        separators: z
          .array(Phrase)
          .max(LIMITS.phrases)
          .default([...SEPARATORS]),
      }),
      run: ({ pages, types }, { settings }) => split(pages, types, settings),
    }),
    catalogueEntry({
      name: READ_TEXT,
      description: "Reads a PDF's own text, and the values of its form",
      gives: 'text',
      capacity: lines.parsing,
      run: async ({ page }, { content, abortSignal }) =>
        content.reader.readText(...(await content.locate(page, abortSignal)), abortSignal),
    }),
    catalogueEntry({
      name: 'ocr',
      description: 'Reads scans and photos, offline',
      gives: 'text',
      capacity: lines.ocr,
      settings: z.strictObject({ engine: z.enum(['bundled', 'tesseract']).default('bundled') }),
      run: async ({ page, languages }, { content, settings, abortSignal }) =>
        content.reader.ocr(
          ...(await content.locate(page, abortSignal)),
          { ...settings, languages },
          abortSignal,
        ),
    }),
    catalogueEntry({
      name: 'classify',
      description: "Tells a section's type by its keywords",
      gives: 'type',
      run: ({ pages, types }) => classify(pages, types),
    }),
    catalogueEntry({
      name: 'extract',
      description: 'Finds fields by their labels and patterns',
      gives: 'fields',
      run: ({ pages, fields, locale }) => extract(pages, fields, locale),
    }),
    catalogueEntry({
      name: 'thumbnail',
      description: "Draws a small picture of a section's first page",
      gives: 'data',
      capacity: lines.parsing,
      async run({ pages: [first] }, { content, abortSignal }) {
        if (first) await content.image(first.number, first.angle, IMAGE_PIXELS.small, abortSignal)
      },
    }),
  ]
}
