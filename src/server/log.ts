import { pino } from 'pino'
import { CertezaError, toError } from '../core/errors.ts'
import { errorType } from '../core/spans.ts'

type Level = (fields: object, message: string) => void

/** A pino logger fits. It is given ids, names and times, and never a payload or a secret. */
export interface Logger {
  info: Level
  warn: Level
  error: Level
}

export function quietLogger(): Logger {
  return pino({ name: 'certeza', level: 'warn' }, process.stderr)
}

/** An error without its message, which may quote a payload, unless it tells of an outage. */
export function loggable(thrown: unknown): object {
  const error = toError(thrown)
  const isOutage = error instanceof CertezaError && /_unavailable$|^schema/.test(error.code)
  const messageAt = error.stack?.indexOf(error.message) ?? -1
  // If the message has been changed, there is no telling where the stack's own copy of it ends.
  const stack = messageAt < 0 ? '' : error.stack?.slice(messageAt + error.message.length)
  return {
    type: errorType(error),
    code: Object(error).code,
    ...(isOutage ? { message: error.message } : { stack: stack?.match(/(?<=^ {4}at ).+/gm) ?? [] }),
  }
}
