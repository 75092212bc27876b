import type { Migrations } from '../migrate.ts'
import { engineTables } from './001-engine.ts'

export const engineMigrations: Migrations = { module: 'engine', steps: [engineTables] }
