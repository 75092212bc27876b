import { MOST_BATCH_CHARACTERS } from './batcher.ts'
import type { Connection } from './driver.ts'

const MOST_ITEMS = 1000

/** Writes that a caller makes at the same time in one transaction share a statement. */
export function together<Item, Result>(
  write: (connection: Connection, items: Item[]) => Promise<Result[]>,
  sizeOf: (item: Item) => number,
): (connection: Connection, item: Item) => Promise<Result> {
  const open = new WeakMap<
    Connection,
    { items: Item[]; size: number; results: Promise<Result[]> }
  >()
  return async (connection, item) => {
    // What is no connection cannot be a key, and gets its error from `write`.
    if (Object(connection) !== connection) return (await write(connection, [item]))[0] as Result
    let group = open.get(connection)
    if (!group || group.items.length >= MOST_ITEMS || group.size > MOST_BATCH_CHARACTERS) {
      const items: Item[] = []
      const results = new Promise((resolve) => process.nextTick(resolve)).then(() => {
        open.delete(connection)
        return write(connection, items)
      })
      group = { items, size: 0, results }
      open.set(connection, group)
    }
    group.size += sizeOf(item)
    const index = group.items.push(item) - 1
    return (await group.results)[index] as Result
  }
}
