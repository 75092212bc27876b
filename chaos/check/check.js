import { checkCapacity } from './capacity.js'
import { checkEffects, checkWebhooks } from './effects.js'
import { checkDossiers, checkGuests } from './modules.js'
import { checkOrders } from './orders.js'
import { effectRests, restingAmong } from './rest.js'

function* checkRest({ runs, effects, load, restedAt }) {
  const rests = restingAmong(runs, effects, load, restedAt)
  for (const run of runs) {
    const { id, workflow, status, waitingFor, error } = run
    const about = `Run ${id} (${workflow}) is ${status}`
    if (!rests(run)) yield ['stuck', `${about}: ${error?.message ?? JSON.stringify(waitingFor)}`]
    else if (status === 'failed' && workflow !== 'order')
      yield ['lost', `${about}: ${error.message}`]
  }
  for (const { id, state, pending } of effects.filter((one) => !effectRests(one, restedAt)))
    yield ['stuck', `Effect ${id} is ${state}: ${JSON.stringify(pending)}`]
}

function* checkProcesses({ hosts, refusals }) {
  for (const { name, deaths } of hosts)
    for (const death of deaths) yield ['crashed', `${name} ended by itself, with ${death}`]
  for (const { message } of refusals) yield ['refused', message]
}

/** A pass must not come from faults that hit nothing, or from work that was never there. */
function* checkNotEmpty({ faults, effects, load }) {
  for (const [kind, { hit }] of Object.entries(faults))
    if (hit === 0) yield ['empty', `No ${kind} hit work in flight`]
  if (faults['lose-replies'] && !effects.some(({ doubtedAt }) => doubtedAt))
    yield ['empty', 'No effect was ever in doubt']
  for (const list of ['orders', 'guests', 'dossiers'])
    if (load[list].length === 0) yield ['empty', `There were no ${list}`]
}

const CHECKS = [
  ...[checkOrders, checkGuests, checkDossiers, checkEffects, checkWebhooks],
  ...[checkCapacity, checkRest, checkProcesses, checkNotEmpty],
]

/** Each is `[kind, message]`. */
export const violationsIn = (evidence) => CHECKS.flatMap((check) => [...check(evidence)])
