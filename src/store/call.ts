import { CertezaError } from '../core/errors.ts'
import type { Connection } from './driver.ts'
import { sqlState } from './faults.ts'
import type { Routine } from './routine.ts'

const UNDEFINED_FUNCTION = '42883'

/** One round trip. With `lockTimeoutMs`, it gives up on a row that is held for longer. */
export async function callRoutine<Argument, Result>(
  query: Connection['query'],
  routine: Routine<Argument, Result>,
  argument: Argument,
  lockTimeoutMs?: number,
): Promise<Result> {
  // Columns are worked out from left to right.
  const before = lockTimeoutMs ? `set_config('lock_timeout', '${lockTimeoutMs}ms', true), ` : ''
  try {
    // The result comes as text, so that a caller's connection needs no JSON parser of ours.
    const { rows } = await query<{ result: string | null }>(
      `SELECT ${before}${routine}($1::jsonb)::text AS result`,
      [JSON.stringify(argument)],
    )
    return JSON.parse(rows[0]?.result ?? 'null')
  } catch (error) {
    const dropped = sqlState(error) === UNDEFINED_FUNCTION && /_[0-9a-f]{12}\(/.test(String(error))
    if (!dropped) throw error
    throw new CertezaError(
      'schema_too_new',
      'A newer release of Certeza has migrated the database, so this process can no longer work ' +
        'on it. No run is lost. Upgrade Certeza in this process and restart it.',
      { cause: error },
    )
  }
}
