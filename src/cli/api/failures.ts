import { plain } from '../terminal.ts'

const HINTS: Record<number, string> = {
  401: 'The key comes from --key, CERTEZA_KEY or CERTEZA_ADMIN_KEY.',
  403: 'The tenant comes from --tenant or CERTEZA_TENANT.',
}

/** The server's own refusal. */
export class Refused extends Error {
  readonly #status: number
  readonly #fields: unknown[]

  constructor(message: string, status: number, fields: unknown[]) {
    super(message)
    this.#status = status
    this.#fields = fields
  }

  /** Whether a request with another value in this field of its body could pass. */
  isAbout(field: string): boolean {
    return this.#status === 413 || this.#fields.includes(field)
  }
}

/** A problem document as plain text. */
export function refusal(server: string, status: number, document: unknown): Error {
  const { detail, errors } = Object(document)
  if (typeof detail !== 'string') {
    return new Error(
      `${server} answered ${status}, and not as Certeza's API does. Check --url or CERTEZA_URL.`,
    )
  }
  const faults = Array.isArray(errors) ? errors : []
  const fields = faults
    .filter(({ message }) => !detail.includes(message))
    .map(({ field, message }) => `  ${field ? `${field}: ` : ''}${message}`)
  const text = [detail, ...fields, HINTS[status] ?? []].flat().map(plain).join('\n')
  return new Refused(
    text,
    status,
    faults.map(({ field }) => field),
  )
}

/** With an `idempotencyKey`, it was a write that the server may have received. */
export function unanswered(server: string, fault: string, idempotencyKey?: string): Error {
  const wayOut = idempotencyKey
    ? 'It may or may not have been done. To find out without doing it twice, repeat the command ' +
      `with --idempotency-key ${idempotencyKey}`
    : 'Check that `certeza serve` is running there, or give --url or CERTEZA_URL.'
  return new Error(`No answer from ${server}: ${fault.trim()}. ${wayOut}`)
}

/** The server is running, and has said what it lacks. */
export function unavailable(server: string, detail: string, idempotencyKey?: string): Error {
  const wayOut = idempotencyKey
    ? `\nRepeat the command with --idempotency-key ${idempotencyKey}`
    : ''
  return new Error(`${server} is unavailable. ${plain(detail)}${wayOut}`)
}
