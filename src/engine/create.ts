import type { EngineOptions } from './core.ts'
import type { Engine } from './engine.ts'

/** Connects, and brings the schema up to date. */
export async function createEngine(options: EngineOptions): Promise<Engine> {
  // Only now, so that a module which just declares workflows loads neither the engine nor pg.
  const { openEngine } = await import('./engine.ts')
  return openEngine(options)
}
