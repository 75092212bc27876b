import { rest } from '../../core/rest.ts'
import type { Connection } from '../../index.ts'
import type { Sql } from '../../store/database.ts'
import { loggable } from '../log.ts'
import type { Host } from '../module.ts'
import { delivererOf } from './deliver.ts'
import type { ServiceEvent } from './event.ts'

const SHORTEST_REST_MS = 10
const LONGEST_REST_MS = 500

const OF_SUBSCRIPTION = 'FROM certeza.deliveries WHERE subscription = s.uid AND status'

// A receiver that hangs holds a worker's slot for each delivery, so a tenant's subscriptions share 48.
const WINDOW = `(
  SELECT least(16, greatest(1, 48 / count(*))) FROM certeza.subscriptions WHERE tenant = s.tenant)`

// How many more deliveries the subscription `s` may have under way. The rest wait as rows, so a
// dead receiver takes few workers and makes few doubts. Lest a few events that it cannot digest
// hold up all the others, those that a success has overtaken do not count, and one more is let
// through every ten minutes.
const ROOM = `(
  SELECT greatest(${WINDOW} - count(*), (max(started_at) <= certeza.now() - interval '10 minutes')::int)
  ${OF_SUBSCRIPTION} = 'sending' AND started_at > coalesce(
    (SELECT ended_at ${OF_SUBSCRIPTION} = 'delivered' ORDER BY seq DESC LIMIT 1) - interval '1 minute', '-infinity'))`

/** Turns waiting deliveries into runs, until the server closes. Any number of processes may. */
export async function dispatch(host: Host): Promise<void> {
  let restMs = LONGEST_REST_MS
  do {
    const started = await dispatchOnce(host).catch((error: unknown) => {
      // An engine that is closed before its server has nothing more to dispatch.
      if (Object(error).code === 'closed') return undefined
      host.log.warn({ error: loggable(error) }, 'dispatch failed')
      return 0
    })
    if (started === undefined) return
    restMs = started > 0 ? SHORTEST_REST_MS : Math.min(restMs * 2, LONGEST_REST_MS)
  } while (await rest(restMs, host.closing))
}

async function dispatchOnce(host: Host): Promise<number> {
  const ready = await host.database.rows<{ uid: string }>(
    `SELECT uid FROM certeza.subscriptions s
     WHERE CASE WHEN (SELECT true ${OF_SUBSCRIPTION} = 'waiting' LIMIT 1) THEN ${ROOM} > 0 END`,
  )
  let started = 0
  for (const { uid } of ready) {
    if (host.closing.aborted) break
    started += await host.database.connected((connection, sql) => fill(host, connection, sql, uid))
  }
  return started
}

async function fill(host: Host, connection: Connection, sql: Sql, uid: string): Promise<number> {
  const [owner] = await sql.rows<{ tenant: string }>(
    'SELECT tenant FROM certeza.subscriptions WHERE uid = $1 FOR UPDATE SKIP LOCKED',
    [uid],
  )
  if (!owner) return 0
  const waiting = await sql.rows<{ seq: number; webhookId: string; event: ServiceEvent }>(
    `SELECT seq, webhook_id AS "webhookId", event FROM certeza.deliveries
     WHERE subscription = $1 AND status = 'waiting' ORDER BY seq
     LIMIT (SELECT ${ROOM} FROM certeza.subscriptions s WHERE uid = $1) FOR UPDATE`,
    [uid],
  )
  const client = host.engine.tenant(owner.tenant)
  const runIds: string[] = []
  for (const { webhookId, event } of waiting) {
    const delivery = { subscription: uid, webhookId, event }
    const run = await client.start(delivererOf(host).workflow, delivery, {
      transaction: connection,
    })
    runIds.push(run.id)
  }
  await sql.rows(
    `UPDATE certeza.deliveries d SET status = 'sending', started_at = certeza.now(),
       run_id = ($3::uuid[])[array_position($2::bigint[], seq)]
     WHERE subscription = $1 AND seq = ANY ($2::bigint[])`,
    [uid, waiting.map(({ seq }) => seq), runIds],
  )
  return waiting.length
}
