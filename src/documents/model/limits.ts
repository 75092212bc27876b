export const LIMITS = {
  /** Of one document. */
  files: 20,
  pages: 2000,
  types: 50,
  /** Of one type. */
  fields: 100,
  /** Of one type or field. */
  phrases: 50,
  steps: 20,
  pattern: 500,
  /** Characters in a field's value. */
  value: 1000,
  /** Places in a line that are counted, so that a request's cost does not grow with the line. */
  positions: 1000,
} as const
