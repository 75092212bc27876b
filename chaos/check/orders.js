import { isDeepStrictEqual } from 'node:util'
import { groupBy } from './group.js'

/** Each acknowledged order is one run, whose end agrees with the carrier's books. */
export function* checkOrders({ load, orderRuns, effects, histories, carriers }) {
  const shipped = groupBy(carriers.shipments, ({ parcel }) => parcel)
  const effectOf = new Map(effects.map((effect) => [effect.runId, effect]))

  function* checkParcel({ parcel, parts }, order) {
    const runs = orderRuns.get(parcel) ?? []
    if (runs.length !== 1) {
      return yield [runs.length ? 'duplicate' : 'lost', `Order ${parcel} has ${runs.length} runs`]
    }
    const [{ id, status, output, error }] = runs
    const about = `Order ${parcel} (run ${id})`
    if (order.runId && order.runId !== id)
      yield ['lost', `${about} was acknowledged as ${order.runId}`]
    if (status === 'cancelled' && order.cancelAfterMs === undefined && !order.mayBeCancelled)
      yield ['untrue', `${about} is cancelled, and nobody asked for that`]
    if (order.cancelled && status !== 'cancelled')
      yield ['lost', `${about} is ${status} after its cancel was acknowledged`]
    if (parts) return yield* checkParts(parts, runs[0], about)

    const shipments = shipped.get(parcel) ?? []
    if (status === 'failed' && effectOf.get(id)?.certainty !== 'not_started')
      yield ['untrue', `${about} failed, and not for a refusal: ${error?.message}`]
    if (status === 'completed' && !shipments.some((one) => one.id === output.shipment))
      yield ['untrue', `${about} gave ${output.shipment}, which the carrier did not make for it`]
    if (status === 'completed' && !isDeepStrictEqual(output.heard, order.signals ?? []))
      yield ['lost', `${about} heard [${output.heard}] and was sent [${order.signals}]`]

    const recorded = histories.get(parcel)?.find(isQuote)?.value
    if (carriers.staleQuotes.has(recorded))
      yield ['forked', `${about} has ${recorded} on record, from a worker that had lost it`]
    else if (histories.has(parcel) && shipments.some(({ quote }) => quote !== recorded))
      yield ['forked', `${about} has ${recorded} on record, and shipped with ${shipments[0].quote}`]
  }

  function* checkParts(parts, { status, output }, about) {
    const children = parts.map(({ parcel }) => orderRuns.get(parcel)?.[0])
    // A child that fails ends its parent, which cancels the others.
    const mayBeCancelled = children.some((child) => child?.status === 'failed')
    for (const part of parts) yield* checkParcel(part, { mayBeCancelled })
    if (status === 'failed' && !mayBeCancelled)
      yield ['untrue', `${about} failed, and no child did`]
    const outputs = children.map((child) => child?.output)
    if (status === 'completed' && !isDeepStrictEqual(output, outputs))
      yield ['untrue', `${about} gave other results than its children's`]
  }

  for (const order of load.orders) yield* checkParcel(order.input, order)
}

const isQuote = ({ step, event }) => step === 'quote' && event === 'completed'
