import { journeys } from '../journeys/index.ts'
import type { Module } from '../server/index.ts'
import { allModules } from '../server/routes/index.ts'
import type { Migrations } from '../store/migrate.ts'
import { engineMigrations } from '../store/migrations/index.ts'

/** The parts of the product that the command serves, set up from the environment. */
export function modules(env: NodeJS.ProcessEnv = process.env): Module[] {
  return [journeys({ smtpUrl: env.CERTEZA_SMTP_URL || undefined })]
}

/** In the order in which they apply. */
export function allMigrations(): Migrations[] {
  return [engineMigrations, ...allModules(modules({})).flatMap((each) => each.migrations ?? [])]
}
