import type { Body, Schema } from '../../ui/index.ts'

export type Source = Schema<'Source'>
export type Delivery = Schema<'SourceDelivery'>
export type Draft = NonNullable<Body<'put', '/sources/{id}'>>

/** What each part of the form is given. */
export interface Editing {
  draft: Draft
  change: (changes: Partial<Draft>) => void
  error: Error | null
}

export function draftOf({ id, url, hasSecret, heardAt, createdAt, ...settings }: Source): Draft {
  return settings
}

/** Each of our ids, with their words for it as they are typed: separated by commas. */
export function typedFrom(words: Record<string, string> = {}): Map<string, string> {
  const typed = new Map<string, string>()
  for (const [word, id] of Object.entries(words)) {
    typed.set(id, typed.has(id) ? `${typed.get(id)}, ${word}` : word)
  }
  return typed
}

export const pairsFrom = (typed: Map<string, string>): [word: string, id: string][] =>
  [...typed].flatMap(([id, words]) =>
    words
      .split(',')
      .flatMap((word): [string, string][] => (word.trim() ? [[word.trim(), id]] : [])),
  )
