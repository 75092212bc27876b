import { isDeepStrictEqual } from 'node:util'
import { MESSAGES } from '../load/guests.js'
import { groupBy } from './group.js'

/** Each acknowledged event is one enrollment, and what it says of each message is true. */
export function* checkGuests({ load, enrollments, mail }) {
  const byGuest = groupBy(enrollments, ({ guest }) => guest)
  const inbox = new Set(mail.mails.map(({ to, step }) => `${to} ${step}`))
  for (const { id, email } of load.guests) {
    const found = byGuest.get(id) ?? []
    if (found.length !== 1) {
      yield [found.length ? 'duplicate' : 'lost', `${id} has ${found.length} enrollments`]
      continue
    }
    const [{ steps, status: whole }] = found
    for (const message of MESSAGES) {
      const status = steps.find(({ step }) => step === message)?.status
      // One that is active has a run, which is checked with the others.
      if (status === 'in_doubt' || status === 'sending' || (!status && whole === 'active')) continue
      if (status !== 'sent') yield ['lost', `Mail ${message} to ${id} is ${status ?? 'missing'}`]
      else if (!inbox.has(`${email} ${message}`))
        yield ['untrue', `Mail ${message} to ${id} is sent, and never came`]
    }
  }
}

/** Each dossier has its uploads once, the verdict that they earn, and its reviewer's decision. */
export function* checkDossiers({ load, dossiers, deliveries, carriers }) {
  const heard = groupBy(carriers.webhooks, ({ data }) => data.dossier)
  const owed = deliveries.filter(({ status }) => status === 'sending')
  for (const { id, documents, verdict, decided = null } of load.dossiers) {
    const dossier = dossiers.get(id)
    const found = dossier && {
      documents: dossier.documents.map((document) => document.id).sort(),
      version: dossier.version,
      verdict: dossier.verdict,
      decision: dossier.decision?.choice ?? null,
      hasTask: dossier.taskId !== null,
    }
    const expected = {
      ...{ documents: documents.toSorted(), version: documents.length, verdict, decision: decided },
      hasTask: verdict === 'review' && !decided,
    }
    if (!isDeepStrictEqual(found, expected))
      yield ['lost', `Dossier ${id} is ${JSON.stringify(found)}, not ${JSON.stringify(expected)}`]

    // A webhook may come twice, but under one id.
    const ids = (heard.get(id) ?? [])
      .filter(({ data }) => data.verdict === verdict && data.decision === decided)
      .map(({ webhookId }) => webhookId)
    if (new Set(ids).size > 1) yield ['duplicate', `The verdict of ${id} came under several ids`]
    if (ids.length === 0 && !owed.some(({ event }) => event.data.dossier === id))
      yield ['lost', `The subscriber never heard the verdict of ${id}`]
  }
}
