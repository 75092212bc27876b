import { unlessTooLate } from './client.js'

// Longer than any freeze: until then, "it is not in the books" could still become false.
const PRUDENT_MS = 30_000

/** One doubt in eight is nobody's business, so that some runs are still waiting at the end. */
const isIgnored = ({ id }) => /[08]$/.test(id)

/** Operators and reviewers go round once. Gives how many things they had to see to. */
export async function makeRounds({ client, world, load }, { healed }) {
  const { list } = client
  const doubts = (await list('effects', { state: 'needs_person' })).filter((one) => !isIgnored(one))
  const paused = (await list('runs', { status: 'paused' })).filter(
    (run) => run.paused.cause === 'CrashLoop',
  )
  const plans = new Map(load.dossiers.map((dossier) => [dossier.id, dossier]))
  const undecided = (await list('dossiers', { verdict: 'review', decision: 'none' })).filter(
    ({ id }) => plans.get(id).choice,
  )
  for (const doubt of doubts) await settle(client, world, doubt, healed)
  for (const { tenant, id } of paused)
    await unlessTooLate(client.call('POST', `${tenant}/runs/${id}/resume`, {}))
  for (const { id, version } of undecided) await decide(client, plans.get(id), version)
  return doubts.length + paused.length + undecided.length
}

/** Reads the receiver's books, as a person would in its portal. */
async function settle({ call }, { carriers, mail }, doubt, healed) {
  const { tenant, id, key, revision, attempts } = doubt
  const act = (action, more) =>
    unlessTooLate(call('POST', `${tenant}/effects/${id}/${action}`, { revision, ...more }))
  const [found] = carriers.byKey.get(key) ?? mail.byKey.get(key) ?? []
  if (found) return act('confirm', { reference: found.id, result: { id: found.id } })
  if (healed || Date.now() - Date.parse(attempts.at(-1).at) > PRUDENT_MS)
    await act('declare-not-started', { note: 'It is not in their books' })
}

async function decide({ call }, dossier, version) {
  const { tenant, id, choice } = dossier
  const path = `${tenant}/dossiers/${id}/decision`
  if (await unlessTooLate(call('POST', path, { choice, version }))) dossier.decided = choice
}
