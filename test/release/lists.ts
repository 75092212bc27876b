import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { allMigrations, modules } from '../../src/cli/modules.ts'
import { createProgram } from '../../src/cli/program.ts'
import { publicDocument } from '../../src/server/openapi.ts'
import { allModules, routesOf } from '../../src/server/routes/index.ts'
import type { Fact } from './facts.ts'
import { commandFacts, variableFacts } from './read/commands.ts'
import { exportFacts } from './read/exports.ts'
import { routeFacts } from './read/routes.ts'
import { blobFacts, embeddedFacts, migrationFacts } from './read/storage.ts'
import { eventFacts, metricFacts } from './read/telemetry.ts'

export const root = fileURLToPath(new URL('../..', import.meta.url))

/** For each list in surface/, what is true today. */
export const LISTS: Record<string, () => Fact[] | Promise<Fact[]>> = {
  exports: () => exportFacts(root),
  routes: () => routeFacts(publicDocument(routesOf(modules({})))),
  commands: () => [...commandFacts(createProgram()), ...variableFacts(join(root, 'src'))],
  events: () => eventFacts(allModules(modules({}))),
  metrics: metricFacts,
  storage: async () => [
    ...migrationFacts(allMigrations()),
    ...embeddedFacts(),
    ...(await blobFacts()),
  ],
}

export const fileOf = (name: string): string => `test/release/surface/${name}.txt`

export function readList(name: string): string {
  const path = join(root, fileOf(name))
  return existsSync(path) ? readFileSync(path, 'utf8') : ''
}
