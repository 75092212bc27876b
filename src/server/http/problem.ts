import { STATUS_CODES } from 'node:http'
import { z } from 'zod'
import { CertezaError, type ErrorCode } from '../../core/errors.ts'
import { InvalidValue } from '../../core/schema.ts'

const STATUSES = {
  malformed: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  method_not_allowed: 405,
  conflict: 409,
  too_large: 413,
  unsupported_type: 415,
  invalid: 422,
  key_reused: 422,
  too_many: 429,
  internal: 500,
  unavailable: 503,
} as const

type ProblemCode = keyof typeof STATUSES

const FieldError = z.object({
  field: z.string().meta({ description: 'A dotted path. Empty for the body as a whole.' }),
  message: z.string(),
  code: z.string().optional(),
  params: z.record(z.string(), z.unknown()).optional(),
})

export type FieldError = z.output<typeof FieldError>

export const ProblemDocument = z
  .object({
    type: z.string(),
    title: z.string(),
    status: z.int(),
    detail: z.string(),
    code: z.enum(Object.keys(STATUSES) as [ProblemCode]),
    errors: z.array(FieldError).optional(),
  })
  .meta({ id: 'Problem', description: 'RFC 9457. `code` is stable; `detail` may improve.' })

/** Thrown from a route to answer with a problem document. So is a `CertezaError`. */
export class Problem extends Error {
  override name = 'Problem'
  readonly code: ProblemCode
  readonly status: number
  readonly errors: FieldError[] | undefined

  constructor(code: ProblemCode, detail: string, errors?: FieldError[]) {
    super(detail)
    this.code = code
    this.status = STATUSES[code]
    this.errors = errors
  }

  toResponse(): Response {
    const { status, code, errors, message: detail } = this
    const title = STATUS_CODES[status]
    const headers = new Headers({ 'content-type': 'application/problem+json' })
    if (status === 401) headers.set('www-authenticate', 'Bearer')
    if (status === 503 || status === 429) headers.set('retry-after', '2')
    const document = { type: `urn:certeza:${code}`, title, status, detail, code, errors }
    return new Response(JSON.stringify(document), { status, headers })
  }
}

const ENGINE_CODES: Record<ErrorCode, ProblemCode> = {
  invalid_option: 'invalid',
  invalid_input: 'invalid',
  too_large: 'too_large',
  not_found: 'not_found',
  conflict: 'conflict',
  timeout: 'unavailable',
  closed: 'unavailable',
  database_unavailable: 'unavailable',
  database_locked: 'unavailable',
  schema_too_new: 'unavailable',
  blobs_unavailable: 'unavailable',
}

const OUTAGES: Partial<Record<ErrorCode, string>> = {
  database_unavailable: "The database is down or full. The server's log has the cause.",
  blobs_unavailable: "The storage for files is down or full. The server's log has the cause.",
}

// The SQLSTATEs of NUL in text and in jsonb.
const UNSTORABLE_TEXT = ['22021', '22P05']

export function toProblem(error: unknown, method: string): Problem {
  if (error instanceof Problem) return error
  if (error instanceof CertezaError) {
    const code = ENGINE_CODES[error.code]
    // The engine's account of an outage names hosts, which is for the log.
    if (code === 'unavailable') {
      const cause = OUTAGES[error.code] ?? 'The service cannot reach its storage, or is stopping.'
      return new Problem(
        code,
        `${cause} A write may or may not have been kept: repeat it with the same Idempotency-Key.`,
      )
    }
    const issues = error instanceof InvalidValue ? error.issues : undefined
    return new Problem(
      code === 'invalid' && ['GET', 'HEAD'].includes(method) ? 'malformed' : code,
      error.message,
      issues,
    )
  }
  if (UNSTORABLE_TEXT.includes(Object(error).code)) {
    return new Problem('invalid', 'The request holds a NUL character in text that cannot keep one.')
  }
  return new Problem('internal', "The request failed unexpectedly. The server's log has the cause.")
}

/** For a call that checks a user's value: names its faults from the top of the request's body. */
export async function checking<Result>(field: string, call: Promise<Result>): Promise<Result> {
  try {
    return await call
  } catch (error) {
    if (!(error instanceof InvalidValue)) throw error
    const errors = error.issues.map((issue) => ({
      ...issue,
      field: issue.field ? `${field}.${issue.field}` : field,
    }))
    throw new Problem('invalid', error.message, errors)
  }
}
