import { v5, v7, validate } from 'uuid'

/** Ordered by creation, so that new rows land at the end of their indexes. */
export function newId(): string {
  return v7()
}

/** The same for the same `name` under the same `parent`, in any process. */
export function derivedId(parent: string, name: string): string {
  return v5(name, parent)
}

export function isId(text: unknown): text is string {
  return validate(text)
}
