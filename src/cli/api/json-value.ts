import { CertezaError, toError } from '../../core/errors.ts'
import { openInput } from '../files.ts'

export const JSON_HELP = 'JSON, or @file, or @- for stdin'
const LARGEST_BYTES = 2 ** 20

/** The value of a flag that takes JSON. */
export async function jsonValue(flag: string, given: string | undefined): Promise<unknown> {
  if (given === undefined) return undefined
  const text = given.startsWith('@') ? await readText(flag, given.slice(1)) : given
  const value = parse(flag, text)
  const { checkShape } = await import('../../server/http/body.ts')
  // Before it is written out again, which would turn a number such as 1e999 into null.
  checkShape(value, 1, Number.MAX_SAFE_INTEGER)
  return value
}

function parse(flag: string, text: string): unknown {
  try {
    return JSON.parse(text)
  } catch (error) {
    throw new CertezaError(
      'invalid_input',
      `${flag} is not JSON: ${toError(error).message}. Quote it, as in '{"id":7}', or give @file.`,
    )
  }
}

async function readText(flag: string, file: string): Promise<string> {
  const chunks: Buffer[] = []
  let size = 0
  for await (const chunk of await openInput(file)) {
    chunks.push(chunk)
    size += chunk.length
    // Twice, since UTF-16 halves on its way.
    if (size > 2 * LARGEST_BYTES) {
      throw new CertezaError('too_large', `${flag} is over 1 MiB. Store it as a blob instead.`)
    }
  }
  const bytes = Buffer.concat(chunks)
  // PowerShell's > writes UTF-16. The decoder drops a byte order mark.
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)] ?? 'utf-8'
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes)
  } catch {
    throw new CertezaError('invalid_input', `The file of ${flag} is not UTF-8. Save it as that.`)
  }
}
