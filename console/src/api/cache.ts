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

/** Nothing that one key has read stays for the next. */
export function forgetSession(): void {
  cache.setQueryData(SESSION, null)
  cache.removeQueries({ queryKey: ['get'] })
}
