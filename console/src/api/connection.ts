import { useSyncExternalStore } from 'react'

let lost = false
const watchers = new Set<() => void>()

/** Every request tells whether the server could be reached. */
export function noteConnection(reached: boolean): void {
  lost = !reached
  for (const watcher of watchers) watcher()
}

function subscribe(watcher: () => void): () => void {
  watchers.add(watcher)
  return () => watchers.delete(watcher)
}

export const useConnectionLost = (): boolean => useSyncExternalStore(subscribe, () => lost)
