import type { Client } from '../../index.ts'
import type { Host } from '../../server/module.ts'
import type { Database } from '../../store/database.ts'
import { joined } from '../../store/joined.ts'

/** What recording events needs. A route's own store is one. */
export interface Recorder {
  client: {
    start(workflow: string, input: unknown): Promise<{ id: string }>
    signal: (runId: string, name: string) => ReturnType<Client['signal']>
  }
  database: Database
}

/** One transaction, outside a route. `work` runs again if it loses a deadlock or waits too long. */
export function inTransaction<Result>(
  host: Host,
  tenant: string,
  work: (store: Recorder) => Promise<Result>,
): Promise<Result> {
  const client = host.engine.tenant(tenant)
  return host.database.connected((transaction) =>
    work({
      database: joined(host.database, transaction),
      client: {
        start: (workflow, input) => client.start(workflow, input, { transaction }),
        signal: (runId, name) => client.signal(runId, name, undefined, { transaction }),
      },
    }),
  )
}
