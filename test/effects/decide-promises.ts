export class Violation extends Error {}

export function promise(holds, harm) {
  if (!holds) throw new Violation(harm)
}

/** What must hold after every event. */
export function checkNow(world) {
  const { receiver, requests, policy, now } = world
  const { facts, decision } = world.last
  const made = receiver.operations.length
  const repeats = requests.filter(
    ({ purpose, fate }) => purpose === 'repeat' && fate.receiver !== 'deferred',
  ).length
  promise(repeats <= policy.repeatInDoubt, 'repeated beyond its allowance')
  promise(made <= 1 + repeats, 'duplicate')
  promise(facts.duplicates <= Math.max(0, made - 1), 'false alarm')
  if (facts.certainty === 'confirmed') {
    promise(receiver.done(now).includes(facts.reference), 'falsely confirmed')
  }
  if (facts.certainty === 'not_started') promise(world.neverHappens(), 'falsely not started')
  if (facts.certainty === 'unknown' && decision.next === 'close') {
    promise(world.abandoned, 'doubt dropped')
  }
}

/** What must hold once nothing more will happen. */
export function checkEnding({ last: { facts, decision }, policy, ledger }) {
  if (decision.next === 'close') return
  promise(decision.next === 'person', 'stranded')
  // Not a number, unless a lookup could have been conclusive.
  const conclusiveAt = Math.max(
    ...facts.doubtful.map(
      ({ at, timeoutMs, visibleAfterMs }) =>
        at + timeoutMs + Math.max(visibleAfterMs, policy.visibleAfterMs),
    ),
  )
  if (!policy.lookup || Number.isNaN(conclusiveAt)) return
  promise(
    ledger.some(({ askedAt }) => askedAt >= conclusiveAt),
    'asked a person before the conclusive check',
  )
}
