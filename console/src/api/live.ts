import { useDocumentVisibility } from '@mantine/hooks'
import { useEffect } from 'react'
import { cache } from './cache.ts'
import { apiUrl } from './client.ts'

const PACE_MS = 1000
const RECONNECT_MS = 3000

const pause = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms))

/** One round of reads at a time, with a rest after it, however fast the events come. */
function paced(signal: AbortSignal): () => void {
  let wanted = false
  let working = false
  async function work(): Promise<void> {
    working = true
    while (wanted && !signal.aborted) {
      // A read that is already in flight may be from before the event.
      wanted = cache.isFetching({ queryKey: ['get'] }) > 0
      await cache.invalidateQueries({ queryKey: ['get'] }, { cancelRefetch: false })
      await pause(PACE_MS)
    }
    working = false
  }
  return () => {
    wanted = true
    if (!working) void work()
  }
}

/** Not `EventSource`, which hears only the events that it names and gives up after a 502. */
async function listen(url: string, signal: AbortSignal, changed: () => void): Promise<void> {
  const response = await fetch(url, { signal, headers: { accept: 'text/event-stream' } })
  if (!response.ok || !response.body) return
  // Nothing is kept for a client that was away.
  changed()
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader()
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    if (/^(data|event):/m.test(chunk.value)) changed()
  }
  // The reads that follow find out whether the server has gone, or the session has ended.
  changed()
}

/** Reads the page's data again whenever the tenant's stream announces something. */
export function useLiveUpdates(tenant: string): void {
  // A browser allows six connections to a host, so hidden tabs hold none.
  const visible = useDocumentVisibility() === 'visible'
  useEffect(() => {
    if (!visible) return
    const stop = new AbortController()
    const changed = paced(stop.signal)
    async function stay(): Promise<void> {
      while (!stop.signal.aborted) {
        await listen(apiUrl(tenant, '/stream'), stop.signal, changed).catch(changed)
        await pause(RECONNECT_MS)
      }
    }
    void stay()
    return () => stop.abort()
  }, [tenant, visible])
}
