import { QueryClient } from '@tanstack/react-query'

export const cache = new QueryClient({
  defaultOptions: {
    // Polling asks again soon enough. A server on this machine answers while the browser is offline.
    queries: { retry: false, networkMode: 'always', staleTime: 1000 },
  },
})

export const SESSION = ['session']

/** Reads again whatever is on screen. A read in flight may be from before the change: it restarts. */
export const refresh = (): Promise<void> => cache.invalidateQueries({ queryKey: ['get'] })

/** A write's answer is the newest reading of its address, even if no page is showing that now. */
export function remember(url: string, value: unknown): void {
  cache.setQueryData(['get', url, url], value)
}

/** Nothing that one key has read stays for the next. */
export function forgetSession(): void {
  cache.setQueryData(SESSION, null)
  cache.removeQueries({ queryKey: ['get'] })
}
