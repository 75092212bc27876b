import type { Sql } from '../../store/database.ts'
import { type Message, post } from '../journal/messages.ts'

const MOST_PER_WRITE = 100

/**
 * Delivers a run's signals again to its rerun, whose row the caller holds. Their keys go with them,
 * so a sender's repeat is still a repeat. Gives each one's new number by its old one.
 */
export async function carrySignals(
  sql: Sql,
  signals: Message[],
  fromId: string,
  toId: string,
): Promise<Map<number, number>> {
  if (signals.length === 0) return new Map()
  const rows = await sql.rows<{ seq: number; key: string }>(
    `SELECT seq, overlay(key PLACING $2::text FROM 1) AS key FROM certeza.messages
     WHERE run_id = $1 AND kind = 'signal'`,
    [fromId, toId],
  )
  const keys = new Map(rows.map(({ seq, key }) => [seq, key]))
  const [last] = await sql.rows<{ revision: number }>(
    'SELECT revision FROM certeza.queue WHERE id = $1',
    [toId],
  )
  const copies = signals.map(({ seq, kind, name, value }) => ({
    runId: toId,
    kind,
    name,
    value,
    key: keys.get(seq),
  }))
  for (let done = 0; done < copies.length; done += MOST_PER_WRITE) {
    await post(sql, copies.slice(done, done + MOST_PER_WRITE))
  }
  return new Map(signals.map(({ seq }, index) => [seq, (last?.revision ?? 0) + index + 1]))
}
