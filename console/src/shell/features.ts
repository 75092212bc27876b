import { useSession } from '../api/session.ts'
import { features } from '../features/index.ts'
import type { Feature } from './feature.ts'

/** Those that this server has the routes for. */
export function useFeatures(): Feature[] {
  const served = useSession().data?.modules ?? []
  return features.filter(({ module }) => module === undefined || served.includes(module))
}
