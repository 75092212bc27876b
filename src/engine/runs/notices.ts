import type { Notice } from '../../store/notices.ts'
import { workflowOf } from '../queue/lanes.ts'

export interface NoticedRun {
  id: string
  tenant: string
  lane: string
}

/** `cause` is the name of the error, or of the engine's reason to pause it. */
export function runNotice(
  { id, tenant, lane }: NoticedRun,
  what: 'failed' | 'paused',
  cause: string,
): Notice {
  const facts = { tenant, workflow: workflowOf(lane), runId: id, cause }
  return { level: 'warn', message: `run ${what}`, facts }
}
