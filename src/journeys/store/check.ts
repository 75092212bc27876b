import type { Sql } from '../../store/database.ts'
import { allSteps, isMessage, type Journey } from '../model/index.ts'
import { finding } from '../rules/findings.ts'
import { type Check, checkJourney } from '../rules/index.ts'
import { CHANNEL_TYPES, chooseChannel, namedChannel, readChannels } from './channels.ts'
import { readProperty } from './properties.ts'

/** The journey's own faults, and whether each of its messages has an account to go out by. */
export async function checkWithChannels(
  sql: Sql,
  tenant: string,
  journey: Journey,
  smtpUrl: string | undefined,
): Promise<Check> {
  const property = await readProperty(sql, tenant, journey.property, 'property')
  const channels = await readChannels(sql, tenant)
  const { errors, warnings } = checkJourney(journey, property)
  for (const step of allSteps(journey.steps).filter(isMessage)) {
    if (chooseChannel(channels, step, property)) continue
    if (step.type !== 'email' || namedChannel(step, property)) {
      errors.push({
        ...finding('no_channel', 'channel', { type: CHANNEL_TYPES[step.type] }),
        stepId: step.id,
      })
    } else if (!smtpUrl) {
      // No error, since the workers may have a default server that this process lacks.
      warnings.push({ ...finding('no_mail_server', 'channel'), stepId: step.id })
    }
  }
  return { errors, warnings }
}
