import type { Client, Effect, Workflow } from '../../index.ts'
import type { Route } from '../../server/route.ts'
import type { Api } from '../api/client.ts'

/** One of the demo's stories, with its stand-ins listening. */
export interface DemoPart {
  workflows?: Workflow[]
  effects?: Effect[]
  routes: Route[]
  /** Resolves once there is something to see. It may go on adding data until `stopping` fires. */
  seed(tools: { engine: Client; api: Api; stopping: AbortSignal }): Promise<void>
  close(): Promise<void>
}
