import { MOST_PER_WINDOW, peaks } from './check/capacity.js'
import { cameLate } from './check/effects.js'
import { groupBy } from './check/group.js'
import { CAPACITY } from './terms.js'

const MOST_SHOWN = 10

const countBy = (items, keyOf) =>
  [...groupBy(items, keyOf)].map(([key, { length }]) => [key, length]).sort()

const total = (items, field) => items.reduce((sum, item) => sum + item[field], 0)

function print(title, rows) {
  console.log(`\n${title}`)
  for (const [label, count, more = ''] of rows)
    console.log(`  ${label.padEnd(58)}${count.toLocaleString('en').padStart(9)}  ${more}`.trimEnd())
}

function standing({ status, waitingFor }) {
  return status === 'waiting' ? `waiting for: ${waitingFor[0]?.kind}` : status
}

function settlement({ certainty, state, attempts, checks, decisions }) {
  if (certainty === 'unknown') return `still unknown: ${state}`
  const action = decisions.at(-1)?.action
  if (action)
    return action === 'confirm' ? 'a person confirmed it' : 'a person found it not started'
  if (checks.some(({ found }) => found > 0)) return 'a lookup found it'
  if (attempts.some(({ cleared }) => cleared)) return 'a lookup showed it not started'
  return attempts.at(-1).purpose === 'replay' ? 'a replay with its key' : 'a late answer'
}

export function report(evidence, violations) {
  const { runs, effects, faults, load, carriers, mail, hosts, calls } = evidence
  print('Submitted', [
    ...['orders', 'guests', 'dossiers'].map((list) => [list, load[list].length]),
    ['requests repeated under their Idempotency-Key', calls.repeated],
    ['of which the first had been committed', calls.replayed],
  ])
  print(
    `Runs: ${runs.length.toLocaleString('en')}`,
    countBy(runs, (run) => `${run.workflow}, ${standing(run)}`),
  )
  const hits = total(Object.values(faults), 'hit')
  print(
    `Faults that hit work in flight: ${hits}`,
    Object.entries(faults).map(([kind, { hit, missed }]) => [
      ...[kind, hit],
      missed ? `and ${missed} that found nothing to hit` : '',
    ]),
  )
  print(
    `Effects: ${effects.length.toLocaleString('en')}`,
    countBy(effects, ({ name, certainty }) => `${name}, ${certainty}`),
  )
  const doubts = effects.filter(({ doubtedAt }) => doubtedAt)
  print(`Doubts, and what settled them: ${doubts.length}`, countBy(doubts, settlement))

  const { open, perWindow } = peaks(evidence)
  const parcels = new Set(carriers.shipments.map(({ parcel }) => parcel))
  print('At the receivers', [
    ['shipments', carriers.shipments.length],
    ['mails', mail.mails.length],
    ['webhooks', carriers.webhooks.length],
    ['most requests open under the capacity', open, `of ${CAPACITY.slots}`],
    ['most requests in one window of its rate', perWindow, `of ${MOST_PER_WINDOW}`],
    [
      'requests that a frozen process sent late',
      carriers.requests.filter((one) => cameLate(one, hosts)).length,
    ],
    ['duplicate shipments', carriers.shipments.length - parcels.size],
    ['duplicates in the ledger', total(effects, 'duplicates')],
    ['possible duplicates in the ledger', total(effects, 'possibleDuplicates')],
  ])

  console.log(`\nViolations: ${violations.length}`)
  for (const [kind, all] of groupBy(violations, ([kind]) => kind)) {
    for (const [, message] of all.slice(0, MOST_SHOWN)) console.log(`  ${kind}: ${message}`)
    if (all.length > MOST_SHOWN) console.log(`  ${kind}: and ${all.length - MOST_SHOWN} more`)
  }
}
