import { z } from 'zod'
import { OPERATORS } from '../../server/access/roles.ts'
import { Problem } from '../../server/http/problem.ts'
import { type Route, route } from '../../server/route.ts'
import { Id, Note } from '../../server/schemas/common.ts'
import { Conditions } from '../../store/page.ts'
import type { Journey } from '../model/index.ts'
import { differsOnlyInText } from '../rules/index.ts'
import { startEnrollment, wake } from '../run/wake.ts'
import { Enrollment } from '../schemas/enrollments.ts'
import { endEnrollments, recording } from '../store/enrollments.ts'
import { KIND, readJourney } from '../store/journeys.ts'
import { lockTenant } from '../store/lock.ts'
import { readEnrollment } from './enrollments.ts'

const MOST_AT_ONCE = 1000

const Version = z.int32().min(1)
const Chosen = z.strictObject({
  enrollments: z
    .array(Id)
    .min(1)
    .max(MOST_AT_ONCE)
    .optional()
    .meta({ description: 'Default: all that it can apply to' }),
  note: Note.optional(),
})

const chosen = (tenant: string, journey: string, ids: string[] | undefined): Conditions =>
  new Conditions()
    .add('journey = ?', journey)
    .add('tenant = ?', tenant)
    .add('id = ANY (?::uuid[])', ids)

export const enrollmentActionRoutes: Route[] = [
  route({
    id: 'stopEnrollment',
    method: 'post',
    path: '/enrollments/{id}/stop',
    summary: 'Stop an enrollment, so that it sends nothing more',
    roles: OPERATORS,
    body: z.strictObject({ note: Note.optional() }),
    response: Enrollment,
    // It names the guest, and the copy kept for a repeat would outlast their erasure.
    secret: true,
    async handle({ client, database, tenant, params: { id }, body: { note }, caller }) {
      const { status } = await readEnrollment({ client, database }, tenant, id)
      if (status !== 'active' && status !== 'stopped') {
        throw new Problem('conflict', `Enrollment ${id} has already ended, as ${status}.`)
      }
      const one = new Conditions().add('id = ?', id)
      const end = { status: 'stopped', reason: 'stopped' } as const
      await wake(client, await endEnrollments(database, one, end, { by: caller.name, note }))
      return readEnrollment({ client, database }, tenant, id)
    },
  }),
  route({
    id: 'moveEnrollments',
    method: 'post',
    path: '/journeys/{id}/enrollments/move',
    summary:
      'Move enrollments that are under way or have failed to a version that differs only in text',
    roles: OPERATORS,
    body: Chosen.extend({
      version: Version.optional().meta({ description: 'Default: the newest' }),
      from: Version.optional().meta({ description: 'Only those on this version' }),
    }),
    response: z.object({ moved: z.int() }),
    async handle({ client, database, tenant, params: { id }, body, caller }) {
      await lockTenant(database, tenant)
      await readJourney(database, tenant, id)
      const target = await client.definitions.get<Journey>(KIND, id, body.version)
      const where = chosen(tenant, id, body.enrollments)
        .always(`status IN ('active', 'failed')`)
        .add('version = ?', body.from)
        .add('version <> ?', target.version)
      const versions = await database.rows<{ version: number }>(
        `SELECT DISTINCT version FROM certeza.enrollments WHERE ${where}`,
        where.values,
      )
      for (const { version } of versions) {
        if (
          differsOnlyInText(
            (await client.definitions.get<Journey>(KIND, id, version)).body,
            target.body,
          )
        )
          continue
        throw new Problem(
          'conflict',
          `Versions ${version} and ${target.version} differ in more than text, so nobody was moved. Leave out the enrollments on version ${version}, or stop them.`,
        )
      }
      const action = { action: 'move', by: caller.name, note: body.note, to: target.version }
      const [counted] = await database.rows<{ moved: number }>(
        `WITH moved AS (
           UPDATE certeza.enrollments SET version = ${target.version},
             ${recording(`$${where.values.length + 1}::jsonb || jsonb_build_object('from', version)`)}
           WHERE ${where} RETURNING true)
         SELECT count(*) AS moved FROM moved`,
        [...where.values, JSON.stringify(action)],
      )
      return counted as { moved: number }
    },
  }),
  route({
    id: 'rerunEnrollments',
    method: 'post',
    path: '/journeys/{id}/enrollments/rerun',
    summary: 'Try the failed messages of enrollments again. Nothing sent or in doubt is repeated',
    description: `It takes ${MOST_AT_ONCE} at a time, oldest first. While there is a \`next\`, pass it as \`cursor\`.`,
    roles: OPERATORS,
    body: Chosen.extend({
      evenIfLate: z
        .boolean()
        .optional()
        .meta({ description: "Send them even past the journey's `maxLateness`" }),
      cursor: Id.optional(),
    }),
    response: z.object({ rerun: z.int(), next: Id.nullable() }),
    async handle({ client, database, tenant, params: { id }, body, caller }) {
      const { enrollments, note, cursor, evenIfLate = false } = body
      await lockTenant(database, tenant)
      if ((await readJourney(database, tenant, id)).state === 'archived') {
        throw new Problem('conflict', `Journey "${id}" is archived. Publish it again first.`)
      }
      const where = chosen(tenant, id, enrollments)
        .add('id > ?', cursor)
        .always(`reason IS DISTINCT FROM 'guest_erased'`)
        .always(
          `status = 'failed' OR status = 'active' AND EXISTS (SELECT FROM certeza.visits WHERE enrollment = e.id AND status = 'failed')`,
        )
      const found = await database.rows<{ id: string; runId: string; isOver: boolean }>(
        `SELECT id, run_id AS "runId", status = 'failed' AS "isOver" FROM certeza.enrollments e
         WHERE ${where} ORDER BY id LIMIT ${MOST_AT_ONCE} FOR UPDATE`,
        where.values,
      )
      const runIds = await Promise.all(
        found.map(({ id, runId, isOver }) => (isOver ? startEnrollment(client, id) : runId)),
      )
      await database.rows(
        `WITH reopened AS (
           UPDATE certeza.visits SET status = 'waiting', detail = NULL, effect = NULL, ended_at = NULL,
                                     due_at = CASE WHEN $4 THEN certeza.now() ELSE due_at END
           WHERE enrollment = ANY ($1::uuid[]) AND status = 'failed')
         UPDATE certeza.enrollments e SET status = 'active', reason = NULL, ended_at = NULL, run_id = w.run, ${recording('$3::jsonb')}
         FROM unnest($1::uuid[], $2::uuid[]) w (id, run) WHERE e.id = w.id`,
        [
          found.map(({ id }) => id),
          runIds,
          JSON.stringify({ action: 'rerun', by: caller.name, note, evenIfLate }),
          evenIfLate,
        ],
      )
      await wake(
        client,
        found.flatMap(({ runId, isOver }) => (isOver ? [] : runId)),
      )
      return { rerun: found.length, next: found[MOST_AT_ONCE - 1]?.id ?? null }
    },
  }),
]
