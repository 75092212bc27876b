import Module from 'node:module'
import { register as registerRequire } from 'tsx/cjs/api'
import { register as registerImport } from 'tsx/esm/api'
import { release } from '../release.ts'
import { resolve } from './resolve-hook.ts'

interface Loader {
  registerHooks?(hooks: { resolve: typeof resolve }): void
  _load(name: string, ...rest: unknown[]): unknown
}

/**
 * Lets Node load TypeScript, and makes `certeza` mean this running copy wherever it is asked for.
 * The user's file may lie in no project, and another copy's classes would not be recognised.
 */
export async function installLoaders(): Promise<void> {
  const names = Object.keys(release.exports)
    .filter((path) => !path.endsWith('.json'))
    .map((path) => `certeza${path.slice(1)}`)
  // Handed over ready-made, since tsx would compile a second, CommonJS copy for `require`.
  const running = new Map<string, unknown>()
  for (const name of names) running.set(name, await import(name))

  registerImport()
  registerRequire()
  const loader = Module as unknown as Loader
  // Node 20 has only `register`, which Node 26 warns against.
  if (loader.registerHooks) loader.registerHooks({ resolve })
  else Module.register('./resolve-hook.js', import.meta.url)
  const load = loader._load
  loader._load = (name, ...rest) => running.get(name) ?? load.call(Module, name, ...rest)
}
