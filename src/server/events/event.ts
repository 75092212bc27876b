import { z } from 'zod'
import { show } from '../../core/errors.ts'
import { suggestion } from '../../core/options.ts'
import type { Sql } from '../../store/database.ts'
import { toJson } from '../http/json.ts'
import { Problem } from '../http/problem.ts'
import { Id, Time } from '../schemas/common.ts'

/** Those that triggers raise. Modules declare their own. */
export const ENGINE_EVENTS = ['run.ended', 'effect.needs_person', 'task.opened']

/** Begins the names of the workflow and effects that deliver events, which raise none. */
export const DELIVERY = 'certeza:webhook'

export const ServiceEvent = z
  .object({
    id: Id.meta({ description: 'The same for every subscription and stream' }),
    type: z.string(),
    timestamp: Time,
    tenant: z.string(),
    data: z.record(z.string(), z.unknown()),
  })
  .meta({ id: 'ServiceEvent' })

export type ServiceEvent = z.output<typeof ServiceEvent>

/**
 * Tells a tenant's subscriptions and streams. Call it in the transaction that makes the change, so
 * that neither exists without the other. `data` leaves the service: give ids and status only.
 */
export async function raise(
  sql: Pick<Sql, 'rows'>,
  tenant: string,
  type: string,
  data: Record<string, unknown>,
): Promise<void> {
  await sql.rows('SELECT FROM certeza.raise_event($1, $2, $3::text::json)', [
    tenant,
    type,
    toJson(data),
  ])
}

/** Without repeats. A mistyped one is refused, since it would be silent for ever. */
export function checkTypes(
  code: 'invalid' | 'malformed',
  types: readonly string[],
  known: readonly string[],
): string[] {
  const unknown = types.find((type) => !known.includes(type))
  if (unknown === undefined) return [...new Set(types)]
  const message = `There is no event ${show(unknown)}.${suggestion(unknown, known)} Choose from ${known.join(', ')}.`
  throw new Problem(code, message, [{ field: 'events', message }])
}
