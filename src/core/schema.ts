import type { StandardSchemaV1 } from '@standard-schema/spec'
import { CertezaError } from './errors.ts'
import { invalidOption } from './options.ts'

export type Schema<Input = unknown, Output = Input> = StandardSchemaV1<Input, Output>

const MOST_ISSUES_SHOWN = 10

export interface Issue {
  /** A dotted path, which is empty for the value as a whole. */
  field: string
  message: string
}

export class InvalidValue extends CertezaError {
  readonly issues: Issue[]

  constructor(what: string, issues: Issue[]) {
    const causes = issues.map(({ field, message }) => (field ? `${field}: ${message}` : message))
    super('invalid_input', `${what} is not valid. ${causes.join('; ')}`)
    this.issues = issues
  }
}

export function checkSchema(what: string, schema: Schema | undefined): void {
  if (schema !== undefined && typeof schema?.['~standard']?.validate !== 'function') {
    throw invalidOption(what, schema, 'a Standard Schema, such as one from zod or valibot')
  }
}

/** Returns the value as the schema shapes it, or throws naming each field that is wrong. */
export async function validate(
  what: string,
  schema: Schema | undefined,
  value: unknown,
): Promise<unknown> {
  if (schema === undefined) return value
  const result = await schema['~standard'].validate(value)
  if (!result.issues) return result.value
  const issues = result.issues.slice(0, MOST_ISSUES_SHOWN).map(({ path = [], message }) => ({
    field: path.map((part) => String(typeof part === 'object' ? part.key : part)).join('.'),
    message,
  }))
  throw new InvalidValue(what, issues)
}
