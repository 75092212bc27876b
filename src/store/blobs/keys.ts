import { CertezaError, show } from '../../core/errors.ts'
import { invalidOption } from '../../core/options.ts'
import { badCursor } from '../page.ts'
import { LONGEST_KEY_BYTES } from './layout.ts'

const BY_HASH = 'sha256/'

export function checkPrefix(prefix: string, what = 'prefix'): string {
  if (
    typeof prefix !== 'string' ||
    Buffer.byteLength(prefix) > LONGEST_KEY_BYTES ||
    !prefix.isWellFormed()
  ) {
    throw invalidOption(
      what,
      prefix,
      `well-formed text of up to ${LONGEST_KEY_BYTES} bytes in UTF-8`,
    )
  }
  return prefix
}

export function checkKey(key: string): string {
  if (key === '') throw invalidOption("The blob's key", key, 'at least one character')
  return checkPrefix(key, "The blob's key")
}

/** A key that names a hash can be given, as a copy does, but never to other content. */
export function keyFor(sha256: string, given: string | undefined): string {
  const derived = BY_HASH + sha256
  if (given?.startsWith(BY_HASH) && given !== derived) {
    throw new CertezaError(
      'invalid_input',
      `The key ${show(given)} does not match its content, whose SHA-256 is ${sha256}. ` +
        `Check the content, or give a key that does not begin with ${BY_HASH}.`,
    )
  }
  return given ?? derived
}

export function toCursor(key: string): string {
  return Buffer.from(key).toString('base64url')
}

/** The last key of the page before. */
export function fromCursor(cursor: string | null | undefined, prefix: string): string | undefined {
  if (cursor === undefined || cursor === null) return undefined
  const key = Buffer.from(String(cursor), 'base64url')
  const text = key.toString()
  const fits = key.length > 0 && key.length <= LONGEST_KEY_BYTES && text.startsWith(prefix)
  if (!fits || toCursor(text) !== cursor) throw badCursor(cursor)
  return text
}
