import { checkName, checkOptions, invalidOption } from '../core/options.ts'
import { openDriver } from '../store/open.ts'
import { Core, ENGINE_OPTIONS, type EngineOptions } from './core.ts'
import { type Client, clientOf } from './surface.ts'
import type { Worker, WorkOptions } from './worker/worker.ts'

export interface Engine extends Client {
  /** Starts executing runs in this process. Any number of workers may share a PostgreSQL. */
  work(options?: WorkOptions): Promise<Worker>
  /** The same calls, confined to one tenant: the others' ids do not exist for it. */
  tenant(name: string): Client
  /** Drains its workers and lets the database go. A Pool that you gave stays open. */
  close(): Promise<void>
}

export async function openEngine(options: EngineOptions): Promise<Engine> {
  checkOptions('createEngine', options, ENGINE_OPTIONS)
  return engineOf(await Core.open(options, () => openDriver(options.database)))
}

// A property and not a WeakMap, so that it survives being spread into a test engine.
const CORE = Symbol('core')

/** For the server, which adds its own tables, workflows and effects to an engine. */
export function coreOf(engine: unknown): Core {
  const core: Core | undefined = Object(engine)[CORE]?.()
  if (!core) throw invalidOption('engine', engine, 'what `await createEngine(…)` returns')
  return core
}

export function engineOf(core: Core): Engine {
  return {
    ...{ [CORE]: () => core },
    ...clientOf(core, undefined),
    async work(options = {}) {
      const worker = await core.work(options)
      return { stop: (stopOptions) => worker.stop(stopOptions) }
    },
    tenant: (name) => clientOf(core, checkName('tenant', name)),
    close: () => core.close(),
  }
}
