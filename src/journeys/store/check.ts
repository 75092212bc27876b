import type { Sql } from '../../store/database.ts'
import { allSteps, isMessage, type Journey } from '../model/index.ts'
import { type Check, checkJourney, checkOverlap, finding } from '../rules/index.ts'
import { CHANNEL_TYPES, chooseChannel, namedChannel, readChannels } from './channels.ts'
import { readProperty } from './properties.ts'

async function neighboursOf(
  sql: Sql,
  tenant: string,
  id: string,
  { property, trigger }: Journey,
): Promise<Journey[]> {
  const rows = await sql.rows<{ published: Journey }>(
    `SELECT published FROM certeza.journeys
     WHERE tenant = $1 AND id <> $2 AND property = $3 AND published #>> '{trigger,event}' = $4 AND NOT archived ORDER BY id`,
    [tenant, id, property, trigger.event],
  )
  return rows.map(({ published }) => published)
}

/** The journey's own faults, and those that come of its property's channels and other journeys. */
export async function checkInPlace(
  sql: Sql,
  tenant: string,
  id: string,
  journey: Journey,
  smtpUrl: string | undefined,
): Promise<Check> {
  const property = await readProperty(sql, tenant, journey.property, 'property')
  const channels = await readChannels(sql, tenant)
  const { errors, warnings } = checkJourney(journey, property)
  warnings.push(...checkOverlap(journey, await neighboursOf(sql, tenant, id, journey)))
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
