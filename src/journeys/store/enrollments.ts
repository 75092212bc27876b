import type { z } from 'zod'
import type { Rich } from '../../server/route.ts'
import type { Sql } from '../../store/database.ts'
import type { Conditions } from '../../store/page.ts'
import type { Action, Enrollment } from '../schemas/enrollments.ts'
import { guestName } from './guests.ts'

export type ShownEnrollment = Rich<z.output<typeof Enrollment>> & {
  id: string
  journey: string
  runId: string
}

const iso = (time: string): string =>
  `to_char(${time} AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')`

/** SQL that adds the action in the parameter `action` to an enrollment's record, and ends stale plans. */
export const recording = (action: string): string =>
  `revision = revision + 1, actions = actions || (${action} || jsonb_build_object('at', ${iso('certeza.now()')}))`

/** `where` calls the enrollment `e`. Newest first. */
export function findEnrollments(
  sql: Sql,
  where: Conditions,
  limit: number | 'ALL',
): Promise<ShownEnrollment[]> {
  return sql.rows<ShownEnrollment>(
    `SELECT id, journey, version, property, guest, ${guestName('e')}, reservation, event, run_id AS "runId", status, reason,
            actions, created_at AS "createdAt", ended_at AS "endedAt",
            (SELECT coalesce(json_agg(v), '[]') FROM (
               SELECT step, type, status, reason, detail, path, effect, delivery, ${iso('until')} AS until,
                      ${iso('entered_at')} AS "enteredAt", ${iso('ended_at')} AS "endedAt"
               FROM certeza.visits WHERE enrollment = e.id ORDER BY position) v) AS steps
     FROM (SELECT * FROM certeza.enrollments e WHERE ${where} ORDER BY id DESC LIMIT ${limit}) e ORDER BY id DESC`,
    where.values,
  )
}

/** Ends those under way, and gives their runs. A message that is being sent gets its outcome later. */
export async function endEnrollments(
  sql: Sql,
  where: Conditions,
  { status, reason }: { status: 'stopped' | 'exited'; reason: string },
  action: Omit<Action, 'at' | 'action'>,
): Promise<string[]> {
  const at = where.values.length
  const ended = await sql.rows<{ id: string; runId: string }>(
    `UPDATE certeza.enrollments e SET status = $${at + 1}, reason = $${at + 2}, ended_at = certeza.now(), ${recording(`$${at + 3}::jsonb`)}
     WHERE ${where} AND status = 'active' RETURNING id, run_id AS "runId"`,
    [...where.values, status, reason, JSON.stringify({ ...action, action: 'stop' })],
  )
  // A statement of its own, so that it sees what a run wrote while the one above waited for the row.
  await sql.rows(
    `UPDATE certeza.visits SET status = 'skipped', reason = $2, until = NULL, ended_at = certeza.now()
     WHERE enrollment = ANY ($1::uuid[]) AND status = 'waiting'`,
    [ended.map(({ id }) => id), reason],
  )
  return ended.map(({ runId }) => runId)
}
