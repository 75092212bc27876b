import { TIMEOUT_MS } from '../terms.js'
import { groupBy } from './group.js'

const isWebhook = ({ name }) => name === 'certeza:webhook.deliver'

/** The documented edge: it was made before its sender's thaw, and came after it, out of time. */
export function cameLate({ sender, madeAt, at }, hosts) {
  const { thaws } = hosts.find(({ name }) => name === sender)
  return at - madeAt > TIMEOUT_MS && thaws.some((thawAt) => madeAt < thawAt && thawAt < at)
}

/** A subscriber may hear a webhook twice, so only what the ledger is certain of is checked. */
export function* checkWebhooks({ effects, carriers }) {
  const heard = new Set(carriers.webhooks.map(({ webhookId }) => webhookId))
  for (const { id, certainty, input } of effects.filter(isWebhook)) {
    const came = heard.has(input.webhookId)
    if (certainty === (came ? 'not_started' : 'confirmed'))
      yield ['untrue', `Webhook ${id} is ${certainty}, and it ${came ? 'came' : 'never came'}`]
  }
}

/** The ledger against the books, both ways. */
export function* checkEffects({ effects, carriers, mail, hosts }) {
  const requests = groupBy(carriers.requests, ({ key }) => key)
  for (const effect of effects.filter((one) => !isWebhook(one))) {
    const { id, name, key, certainty, reference, attempts, duplicates, possibleDuplicates } = effect
    const done = carriers.byKey.get(key) ?? mail.byKey.get(key) ?? []
    const about = `Effect ${id} (${name})`
    if (certainty === 'confirmed' && !done.some((one) => one.id === reference))
      yield ['untrue', `${about} is confirmed as ${reference}, which the receiver does not have`]
    if (certainty === 'not_started' && done.length > 0)
      yield ['untrue', `${about} is not_started, and the receiver has ${done[0].id}`]
    const arrived = (requests.get(key) ?? done).length
    if (arrived > attempts.length)
      yield ['unrecorded', `${about} arrived ${arrived} times, with ${attempts.length} attempts`]
    const extra = Math.max(0, done.length - 1)
    const counted = `${about} was done ${done.length} times, and shows ${duplicates} duplicates`
    if (duplicates > extra) yield ['untrue', counted]
    // It can be sure of one only if the late request was answered.
    if (duplicates + possibleDuplicates < extra) yield ['unrecorded', counted]
  }

  const known = new Set(effects.map(({ key }) => key))
  for (const { id, key } of [...carriers.shipments, ...mail.mails])
    if (!known.has(key)) yield ['unrecorded', `The receiver has ${id}, and the ledger no ${key}`]

  for (const [parcel, made] of groupBy(carriers.shipments, ({ parcel }) => parcel)) {
    const inTime = made.filter(({ arrival }) => !cameLate(arrival, hosts))
    if (inTime.length > 1 || made.some(({ key }) => key !== made[0].key))
      yield ['duplicate', `Parcel ${parcel} was shipped ${made.length} times (key ${made[0].key})`]
  }
  for (const [message, copies] of groupBy(mail.mails, ({ to, step }) => `${step} to ${to}`))
    if (copies.length > 1) yield ['duplicate', `Mail ${message} came ${copies.length} times`]
}
