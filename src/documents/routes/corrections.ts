import { show } from '../../core/errors.ts'
import { type FieldError, Problem } from '../../server/http/problem.ts'
import type { Field, Pipeline } from '../model/pipeline.ts'
import type { Edits, Signature } from '../model/section.ts'
import type { Correction } from '../schemas/changes.ts'
import type { FieldValue } from '../schemas/documents.ts'
import { parseValue } from '../understand/index.ts'

type Given = NonNullable<Correction['fields']>[string]

/** A section as the person saw it. */
export interface Seen {
  type: string | null
  fields: Record<string, FieldValue>
  edits: Edits
}

const HINTS: Record<Field['type'], string> = {
  text: 'Give some text, or null if the document has none',
  date: 'Write the date as 2027-03-31',
  money: 'Write the amount as 1234.50',
  number: 'Write the number as 1234.50, and three decimals as 1.2340',
  curp: 'Give the 18 characters of a CURP, with the right check digit',
  rfc: 'Give the 12 or 13 characters of an RFC, with the right check digit',
  clabe: 'Give the 18 digits of a CLABE, with the right check digit',
}

/** A section's edits with a correction added. Its refusals never quote what was typed. */
export function corrected(
  { types, locale }: Pipeline,
  seen: Seen,
  { type = seen.type, fields = {} }: Correction,
  signature: Signature,
): Edits['fields'] {
  const declared = types.find(({ id }) => id === type)?.fields
  if (type !== null && !declared) {
    const message = `The document's pipeline has no type ${show(type)}`
    throw refused([{ field: 'type', code: 'unknown_type', message }])
  }
  const errors: FieldError[] = []
  const values = seen.edits.fields?.of === type ? { ...seen.edits.fields.values } : {}
  for (const [id, given] of Object.entries(fields)) {
    const field = declared?.find((field) => field.id === id)
    const before = type === seen.type ? seen.fields[id] : undefined
    const lacking = type === null ? 'Give the section a type first' : `"${type}" has no such field`
    const read = field
      ? understand(field, given, before, locale)
      : { field: '', code: 'unknown_field', message: lacking }
    if ('message' in read) errors.push({ ...read, field: `fields.${id}${read.field}` })
    else values[id] = { ...read, ...signature }
  }
  if (errors.length > 0) throw refused(errors)
  return type !== null && Object.keys(fields).length > 0 ? { of: type, values } : seen.edits.fields
}

function understand(
  field: Field,
  given: Given,
  before: FieldValue | undefined,
  locale: string | undefined,
): Given | FieldError {
  if (given.currency !== undefined && field.type !== 'money') {
    return {
      field: '.currency',
      code: 'invalid',
      message: 'Only an amount of money has a currency',
    }
  }
  if (given.value === null) return { value: null }
  const reading = parseValue(field, given.value, locale)
  // 1.234 is how we write that number, and how some locales write a thousand times it.
  const isOursToo = field.type === 'number' && /^-?[1-9]\d{0,2}\.\d{3}$/.test(given.value)
  const isAmbiguous =
    reading.doubt === 'ambiguous' || (isOursToo && Number(reading.value) !== Number(given.value))
  // What we offered is in our own spelling, however else it could be read.
  const offered = [before?.value, ...(before?.options ?? [])].includes(given.value)
  const value = isAmbiguous ? (offered ? given.value : null) : reading.value
  if (value === null) {
    const [code, cause] = isAmbiguous
      ? ['ambiguous', 'It can be read in more than one way']
      : ['invalid', 'It is not a valid value']
    return { field: '.value', code, message: `${cause}. ${HINTS[field.type]}` }
  }
  if (field.type !== 'money') return { value }
  // Bare figures, or a $, do not turn the page's dollars into the locale's pesos.
  const typed = /[^\d\s.,'’$()+−-]/.test(given.value) ? reading.currency : undefined
  if (typed && given.currency && typed !== given.currency) {
    return { field: '.currency', code: 'conflicting', message: 'The value names another currency' }
  }
  return { value, currency: given.currency ?? typed ?? before?.currency ?? reading.currency }
}

function refused(errors: FieldError[]): Problem {
  const causes = errors.map(({ field, message }) => `${field}: ${message}`)
  return new Problem('invalid', `The correction is not valid. ${causes.join('; ')}`, errors)
}
