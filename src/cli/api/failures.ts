import { plain } from '../terminal.ts'

const HINTS: Record<number, string> = {
  401: 'The key comes from --key, CERTEZA_KEY or CERTEZA_ADMIN_KEY.',
  403: 'The tenant comes from --tenant or CERTEZA_TENANT.',
}

/** A problem document as plain text. */
export function refusal(server: string, status: number, document: unknown): Error {
  const { detail, errors } = Object(document)
  if (typeof detail !== 'string') {
    return new Error(
      `${server} answered ${status}, and not as Certeza's API does. Check --url or CERTEZA_URL.`,
    )
  }
  const fields = (Array.isArray(errors) ? errors : [])
    .filter(({ message }) => !detail.includes(message))
    .map(({ field, message }) => `  ${field ? `${field}: ` : ''}${message}`)
  return new Error([detail, ...fields, HINTS[status] ?? []].flat().map(plain).join('\n'))
}

/** With an `idempotencyKey`, it was a write that the server may have received. */
export function unanswered(server: string, fault: string, idempotencyKey?: string): Error {
  const wayOut = idempotencyKey
    ? 'It may or may not have been done. To find out without doing it twice, repeat the command ' +
      `with --idempotency-key ${idempotencyKey}`
    : 'Check that `certeza serve` is running there, or give --url or CERTEZA_URL.'
  return new Error(`No answer from ${server}: ${fault.trim()}. ${wayOut}`)
}
