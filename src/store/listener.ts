import pg from 'pg'
import { rest } from '../core/rest.ts'

const AGAIN_MS = 1000

/**
 * Listens until `signal` is aborted, and comes back after an outage. It has its own connection, so
 * that it cannot starve an application's small pool, and it never keeps the process alive.
 */
export async function keepListening(
  config: pg.ClientConfig,
  channel: string,
  onPayload: (payload: string) => void,
  signal: AbortSignal,
): Promise<void> {
  while (!signal.aborted) {
    const client = new pg.Client(config) as pg.Client & { unref(): void }
    const cut = (): void => void client.connection.stream.destroy()
    const ended = new Promise<void>((end) => client.on('error', () => end()).on('end', end))
    client.on('notification', ({ payload = '' }) => onPayload(payload))
    signal.addEventListener('abort', cut)
    try {
      await client.connect()
      client.unref()
      await client.query(`LISTEN ${client.escapeIdentifier(channel)}`)
      await ended
    } catch {
      // Polling carries the work until the listener is back.
    }
    signal.removeEventListener('abort', cut)
    cut()
    await rest(AGAIN_MS, signal)
  }
}
