import { z } from 'zod'
import { OPERATORS, READERS } from '../../server/access/roles.ts'
import { Problem } from '../../server/http/problem.ts'
import { type Route, route } from '../../server/route.ts'
import { PageQuery, pageOf } from '../../server/schemas/common.ts'
import { idCursor, pageLimit, toPage } from '../../store/page.ts'
import { Delivery } from './schemas.ts'
import type { Subject } from './settle.ts'
import { readSource } from './store.ts'
import { startSettling } from './workflow.ts'

const MOST_REFETCHED = 500

export const deliveryRoutes: Route[] = [
  route({
    id: 'listSourceDeliveries',
    method: 'get',
    path: '/sources/{id}/deliveries',
    summary: 'List what a source has received, newest first',
    roles: READERS,
    query: PageQuery.extend({ status: Delivery.shape.status.optional() }),
    response: pageOf(Delivery),
    async handle(input) {
      const { database, query } = input
      const { uid } = await readSource(input)
      const limit = pageLimit(query)
      const rows = await database.read<Delivery>(
        `SELECT id, type, reservation, property, status, reason, detail, event, enrolled, attempts, copies,
                received_at AS "receivedAt"
         FROM certeza.source_deliveries
         WHERE source = $1 AND ($2::uuid IS NULL OR id < $2) AND status = coalesce($3, status)
         ORDER BY id DESC LIMIT $4`,
        [uid, idCursor(query) ?? null, query.status ?? null, limit + 1],
      )
      return toPage(rows, limit, ({ id }) => id)
    },
  }),
  route({
    id: 'refetchSourceDeliveries',
    method: 'post',
    path: '/sources/{id}/refetch',
    summary: `Fetch the reservations of up to ${MOST_REFETCHED} failed deliveries again`,
    roles: OPERATORS,
    status: 202,
    response: z.object({ count: z.int() }),
    async handle(input) {
      const { host, database, client } = input
      const { uid, settings } = await readSource(input)
      if (!settings.request.url) {
        throw new Problem(
          'conflict',
          'This source has no request. Have the hotel system send them again.',
        )
      }
      const subjects = await database.rows<Subject>(
        `UPDATE certeza.source_deliveries SET status = 'pending', reason = NULL, detail = NULL
         WHERE source = $1 AND id IN (
           SELECT id FROM certeza.source_deliveries WHERE source = $1 AND status = 'failed'
           ORDER BY attempts, id DESC LIMIT ${MOST_REFETCHED})
         RETURNING source, reservation, property`,
        [uid],
      )
      await startSettling(host, client, subjects)
      return { count: subjects.length }
    },
  }),
]
