import { describeMs } from '../../core/duration.ts'
import { CertezaError, toError } from '../../core/errors.ts'
import { errorCode } from './backend.ts'
import type { S3Location } from './location.ts'

/** An answer that is not a success. Its text is dropped, since servers quote credentials in it. */
export class Refusal extends Error {
  readonly status: number
  readonly code: string

  constructor(status: number, code: unknown) {
    const word = typeof code === 'string' && /^[A-Za-z]{1,64}$/.test(code) ? code : ''
    super(`HTTP ${status} ${word}`.trim())
    this.status = status
    this.code = word
  }
}

export function isTransient(error: unknown): boolean {
  if (!(error instanceof Refusal)) return true
  return [429, 500, 502, 503, 504].includes(error.status) || error.code === 'RequestTimeout'
}

export function s3Fault(location: S3Location, error: unknown): CertezaError {
  const [cause, wayOut] = diagnose(location, error)
  return new CertezaError(
    'blobs_unavailable',
    `The blob store at ${location.url} ${cause} (${toError(error).message || errorCode(error)}). ` +
      `${wayOut}.`,
  )
}

function diagnose({ bucket, region, timeoutMs }: S3Location, error: unknown): [string, string] {
  if (error instanceof Refusal) return diagnoseRefusal(error, bucket, region)
  if (/^UND_ERR_\w+_TIMEOUT$/.test(errorCode(error))) {
    return [`was silent for ${describeMs(timeoutMs)}`, 'Check the server, or raise ?timeout=']
  }
  return ['could not be reached, or hung up', 'Check the endpoint, and that the server is running']
}

function diagnoseRefusal(
  { status, code }: Refusal,
  bucket: string,
  region: string,
): [string, string] {
  if (code === 'NoSuchBucket')
    return [`has no bucket "${bucket}"`, 'Create it, or correct its name']
  if (code === 'RequestTimeTooSkewed') return ['disagrees about the time', "Set this host's clock"]
  if (status === 507 || /Quota|StorageFull/.test(code)) {
    return ['is full', 'Free some space, or raise its quota']
  }
  if (/Redirect|Region|AuthorizationHeaderMalformed/.test(code)) {
    return [`does not keep the bucket in ${region}`, "Give the bucket's own ?region="]
  }
  if (status === 401 || status === 403 || /Token/.test(code)) {
    return [
      'refused the credentials',
      'Check the access key and its secret, and that they may list, read, write and delete',
    ]
  }
  if (status === 429 || status >= 500) {
    return ['is failing, overloaded or full', "Check the server's log and its free space"]
  }
  if (code === '') return ['does not answer as S3 does', "Give the S3 API's address as ?endpoint="]
  return ['refused the request', "Check the bucket's settings and the server's log"]
}
