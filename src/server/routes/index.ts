import { events } from '../events/index.ts'
import { metricsModule } from '../metrics/module.ts'
import { serverMigrations } from '../migrations.ts'
import type { Module } from '../module.ts'
import { overviewRoutes } from '../overview/routes.ts'
import type { Route } from '../route.ts'
import { deleteStale } from '../sweeping.ts'
import { capacityRoutes } from './capacities.ts'
import { catalogueRoutes } from './catalogue.ts'
import { effectRoutes } from './effects.ts'
import { healthRoutes } from './health.ts'
import { keyRoutes } from './keys.ts'
import { runRoutes } from './runs.ts'
import { scheduleRoutes } from './schedules.ts'
import { sessionRoutes } from './session.ts'
import { taskRoutes } from './tasks.ts'

const EXPIRED = 'expires_at <= certeza.now()'

const service: Module = {
  name: 'server',
  migrations: serverMigrations,
  routes: [
    ...overviewRoutes,
    ...runRoutes,
    ...effectRoutes,
    ...taskRoutes,
    ...capacityRoutes,
    ...scheduleRoutes,
    ...catalogueRoutes,
    ...keyRoutes,
    ...sessionRoutes,
    ...healthRoutes,
  ],
  chores: [deleteStale('sessions', EXPIRED), deleteStale('idempotency_keys', EXPIRED)],
}

/** The modules that every server has, and then the given ones. */
export function allModules(given: readonly Module[] = []): Module[] {
  return [service, events, metricsModule, ...given]
}

export function routesOf(given?: readonly Module[]): Route[] {
  return allModules(given).flatMap(({ routes = [] }) => routes)
}
