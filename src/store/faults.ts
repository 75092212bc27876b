import { CertezaError } from '../core/errors.ts'

/** The database could not be reached. What was sent may or may not have been committed. */
export function isOutage(error: unknown): boolean {
  return error instanceof CertezaError && error.code === 'database_unavailable'
}

/** The database or the blob store is away or full, which is no fault of the work that met it. */
export function isStorageAway(error: unknown): error is CertezaError {
  return isOutage(error) || (error instanceof CertezaError && error.code === 'blobs_unavailable')
}

/** Someone else held a row. The transaction was rolled back, so repeating it is safe. */
export function isContention(error: unknown): boolean {
  return ['55P03', '40P01', '40001'].includes(sqlState(error))
}

export function sqlState(error: unknown): string {
  return String((error as { code?: unknown } | undefined)?.code)
}

export function repeatDelayMs(failures: number): number {
  return Math.min(10 * 2 ** failures, 500) * (0.5 + Math.random() / 2)
}
