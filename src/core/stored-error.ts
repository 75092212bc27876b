import {
  Cancelled,
  CertezaError,
  EffectInDoubt,
  PermanentError,
  RunEnded,
  StepError,
  toError,
} from './errors.ts'
import { storableText } from './options.ts'
import { NoCapacity, NotStarted, Rejected } from './refusals.ts'

/** An error as bounded, plain data: storing one must never fail. */
export interface StoredError {
  name: string
  message: string
  stack?: string
  /** Its own text, number and boolean properties, such as `code` and `status`. */
  fields?: Record<string, string | number | boolean>
  cause?: StoredError
}

const LONGEST_TEXT = 8000
const MOST_FIELDS = 20
const MOST_CAUSES = 5
const OWN_PLACE = new Set(['name', 'message', 'stack', 'cause', '__proto__'])

const CLASSES = new Map<string, { prototype: Error }>(
  Object.entries({
    Cancelled,
    CertezaError,
    EffectInDoubt,
    NoCapacity,
    NotStarted,
    PermanentError,
    RangeError,
    Rejected,
    RunEnded,
    StepError,
    SyntaxError,
    TypeError,
  }),
)

export function storeError(thrown: unknown, depth = 0): StoredError {
  try {
    return readError(toError(thrown), depth)
  } catch {
    // Anything can be thrown, a getter that throws in its turn included.
    return { name: 'Error', message: 'An error that could not be read' }
  }
}

function readError(error: Error, depth: number): StoredError {
  const stored: StoredError = {
    name: storableText(String(error.name), 200),
    message: storableText(String(error.message), LONGEST_TEXT),
  }
  if (typeof error.stack === 'string') stored.stack = storableText(error.stack, LONGEST_TEXT)
  const fields = Object.entries(error).flatMap(([key, value]) => storableField(key, value))
  if (fields.length > 0) stored.fields = Object.fromEntries(fields.slice(0, MOST_FIELDS))
  if (error.cause !== undefined && depth < MOST_CAUSES) {
    stored.cause = storeError(error.cause, depth + 1)
  }
  return stored
}

function storableField(key: string, value: unknown): [string, string | number | boolean][] {
  if (OWN_PLACE.has(key)) return []
  const name = storableText(key, 200)
  if (typeof value === 'string') return [[name, storableText(value, 1000)]]
  if (typeof value === 'boolean' || Number.isFinite(value)) return [[name, value as number]]
  return []
}

export function restoreError(stored: StoredError): Error {
  const cause = stored.cause && { cause: restoreError(stored.cause) }
  const error = new Error(stored.message, cause)
  Object.setPrototypeOf(error, CLASSES.get(stored.name)?.prototype ?? Error.prototype)
  return Object.assign(error, stored.fields, { name: stored.name, stack: stored.stack })
}
