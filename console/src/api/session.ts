import { type UseQueryResult, useQuery } from '@tanstack/react-query'
import { useParams } from '@tanstack/react-router'
import { cache, forgetSession, SESSION } from './cache.ts'
import { createApi } from './client.ts'
import { Problem } from './problem.ts'
import type { Reply } from './types.ts'

export type Session = Reply<'get', '/v1/session'>
export type Role = Session['role']
/** The least role that may do something. */
export type Need = Extract<Role, 'operator' | 'admin'>

const RANKS: Role[] = ['ingest', 'viewer', 'operator', 'admin']
const api = createApi('')

async function readSession(): Promise<Session | null> {
  try {
    return await api.get('/v1/session')
  } catch (error) {
    if (error instanceof Problem && error.status === 401) return null
    throw error
  }
}

/** Its data is null while nobody is signed in. */
export const useSession = (): UseQueryResult<Session | null> =>
  useQuery({
    queryKey: SESSION,
    queryFn: readSession,
    staleTime: 60_000,
    retryOnMount: false,
    refetchInterval: ({ state }) => state.status === 'error' && 3000,
  })

export async function signIn(body: { key: string } | { token: string }): Promise<void> {
  await api.post('/v1/session', { body })
  const session = await readSession()
  if (!session) throw new Problem(0, { code: 'no_cookie' })
  cache.removeQueries({ queryKey: ['get'] })
  await cache.cancelQueries({ queryKey: SESSION })
  cache.setQueryData(SESSION, session)
}

export async function signOut(): Promise<void> {
  await api.delete('/v1/session')
  forgetSession()
}

/** The server decides. This only keeps the console from offering what would be refused. */
export const mayDo = (session: Session | null | undefined, need?: Need): boolean =>
  RANKS.indexOf(session?.role ?? 'ingest') >= RANKS.indexOf(need ?? 'viewer')

export const useCan = (need?: Need): boolean => mayDo(useSession().data, need)

export const useTenant = (): string => useParams({ strict: false }).tenant ?? ''
