import { isDeepStrictEqual, types } from 'node:util'
import { DevalueError, parse, stringify } from 'devalue'
import { CertezaError, toError } from './errors.ts'
import { restoreError, storeError } from './stored-error.ts'

/** A value as it is stored: JSON text in which NUL and lone surrogates are escaped. */
export type Encoded = string & { readonly encoded: unique symbol }

const LARGEST_VALUE_BYTES = 1024 * 1024

const reducers = {
  // Wrapped in an array, since an empty string would read as "not a Buffer".
  Buffer: (value: unknown) => Buffer.isBuffer(value) && [value.toString('base64')],
  // A view would be stored with all of the buffer behind it.
  Slice: (value: unknown) =>
    types.isTypedArray(value) && value.byteLength < value.buffer.byteLength && value.slice(),
  Error: (value: unknown) => value instanceof Error && storeError(value),
}

const revivers = {
  Buffer: ([base64]: [string]) => Buffer.from(base64, 'base64'),
  Slice: (copy: unknown) => copy,
  Error: restoreError,
}

/** `what` names the value in the error, as in "The result of step "quote"". */
export function encode(what: string, value: unknown): Encoded {
  let text: string
  try {
    text = stringify(value, reducers)
  } catch (error) {
    const where = error instanceof DevalueError && error.path ? ` (at ${error.path})` : ''
    throw new CertezaError(
      'invalid_input',
      `${what} cannot be stored${where}: ${whyNot(error)}. Use plain objects, arrays, ` +
        'text, numbers, Date, BigInt, Map, Set and bytes, not functions or class instances.',
    )
  }
  if (text.length * 3 > LARGEST_VALUE_BYTES && Buffer.byteLength(text) > LARGEST_VALUE_BYTES) {
    throw new CertezaError(
      'too_large',
      `${what} takes ${Buffer.byteLength(text)} bytes, over the limit of 1 MiB. ` +
        'Store the content with engine.blobs and pass its reference instead.',
    )
  }
  return text as Encoded
}

/** The codec's own words for an instance, "arbitrary non-POJOs", do not say which one. */
function whyNot(error: unknown): string {
  const isInstance = error instanceof DevalueError && error.message.includes('non-POJO')
  const name: unknown = isInstance && Object(error.value).constructor?.name
  return name ? `it is an instance of ${name}` : toError(error).message
}

export function decode<Value = unknown>(encoded: Encoded | null | undefined): Value {
  return encoded === null || encoded === undefined ? (undefined as Value) : parse(encoded, revivers)
}

/** Equal as values, whatever the order of their keys. */
export function sameValue(a: Encoded, b: Encoded): boolean {
  return a === b || isDeepStrictEqual(decode(a), decode(b))
}
