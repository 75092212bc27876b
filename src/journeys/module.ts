import { parseSmtpUrl } from '../connectors/smtp-url.ts'
import { checkOptions } from '../core/options.ts'
import type { Module } from '../server/module.ts'
import { importReadRoutes } from './imports/read-routes.ts'
import { importRoutes } from './imports/routes.ts'
import { importerOf } from './imports/workflows.ts'
import { builderRoutes } from './routes/builder.ts'
import { callbackRoutes } from './routes/callbacks.ts'
import { channelRoutes } from './routes/channels.ts'
import { cloneRoutes } from './routes/clones.ts'
import { enrollmentActionRoutes } from './routes/enrollment-actions.ts'
import { enrollmentRoutes } from './routes/enrollments.ts'
import { eventRoutes } from './routes/events.ts'
import { guestRoutes } from './routes/guests.ts'
import { journeyRoutes } from './routes/journeys.ts'
import { propertyRoutes } from './routes/properties.ts'
import { publishingRoutes } from './routes/publishing.ts'
import { reservationRoutes } from './routes/reservations.ts'
import { unsubscribeRoutes } from './routes/unsubscribe.ts'
import { Runner } from './run/runner.ts'
import { releaseWorkflow } from './run/wake.ts'
import { enrollmentWorkflow } from './run/workflow.ts'
import { messageEffects } from './send/effects.ts'
import { Turns } from './send/turns.ts'
import { deliveryRoutes } from './sources/delivery-routes.ts'
import { hookRoutes } from './sources/hook.ts'
import { sourceRoutes } from './sources/routes.ts'
import { receiverOf } from './sources/workflow.ts'
import { journeyMigrations } from './store/tables.ts'

export interface JourneysOptions {
  /** The mail server of every property that has none of its own, and whose tenant has no default. */
  smtpUrl?: string
}

/** Guest journeys, as a module for `createServer`. */
export function journeys(options: JourneysOptions = {}): Module {
  checkOptions('journeys', options, ['smtpUrl'])
  const { smtpUrl } = options
  const smtp =
    smtpUrl === undefined ? undefined : parseSmtpUrl("The default mail server's URL", smtpUrl)
  return {
    name: 'journeys',
    migrations: journeyMigrations,
    routes: [
      ...propertyRoutes,
      ...channelRoutes,
      ...journeyRoutes,
      ...publishingRoutes(smtpUrl),
      ...builderRoutes(smtpUrl),
      ...cloneRoutes,
      ...eventRoutes,
      ...enrollmentRoutes,
      ...enrollmentActionRoutes,
      ...guestRoutes,
      ...reservationRoutes,
      ...unsubscribeRoutes,
      ...callbackRoutes,
      ...importRoutes,
      ...importReadRoutes,
      ...sourceRoutes,
      ...deliveryRoutes,
      ...hookRoutes,
    ],
    open(host) {
      const runner = new Runner(host, new Turns(smtp?.maxConnections))
      const effects = messageEffects(host, runner, smtpUrl)
      return {
        workflows: [
          enrollmentWorkflow(runner, effects),
          releaseWorkflow(host),
          ...Object.values(importerOf(host)),
          receiverOf(host),
        ],
        effects: Object.values(effects),
      }
    },
  }
}
