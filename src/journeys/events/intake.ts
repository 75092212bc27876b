import { LRUCache } from 'lru-cache'
import { type Host, perHost } from '../../server/module.ts'
import { Batcher, MOST_BATCH_CHARACTERS } from '../../store/batcher.ts'
import { CALLER_PATIENCE_MS } from '../../store/database.ts'
import type { GuestEvent } from '../model/index.ts'
import type { Recorded } from '../schemas/events.ts'
import { inTransaction } from '../store/transaction.ts'
import { MOST_EVENTS, named, recordEvents } from './record.ts'

type Lane = Batcher<GuestEvent[], Recorded[]>

// One for each tenant, so that a group's burst is no queue for another group.
const lanesOf = perHost(
  (host) =>
    new LRUCache<string, Lane>({
      max: 1000,
      memoMethod: (tenant) =>
        new Batcher(host.database, {
          size: (events) => (events.length * MOST_BATCH_CHARACTERS) / MOST_EVENTS,
          patienceMs: CALLER_PATIENCE_MS,
          async flush(requests) {
            const items = await inTransaction(host, tenant, (store) =>
              recordEvents(store, tenant, requests.flat()),
            )
            return requests.map(({ length }) => items.splice(0, length))
          },
        }),
    }),
)

/** Like `recordEvents`, outside any transaction: requests that come together share a commit. */
export function submitEvents(
  host: Host,
  tenant: string,
  events: GuestEvent[],
): Promise<Recorded[]> {
  // Named first, so that a commit whose answer was lost is not recorded again.
  return lanesOf(host).memo(tenant).add(events.map(named))
}
