import { decide, recovery } from '../../src/engine/effects/decide.ts'
import { factsOf, inFlight } from '../../src/engine/effects/facts.ts'
import { attemptBegun } from '../../src/engine/effects/first-attempt.ts'
import { append } from '../../src/engine/effects/ledger.ts'
import { HEALTHY_LOOKUP, HEALTHY_REQUEST } from './decide-cases.ts'
import { checkEnding, checkNow, promise } from './decide-promises.ts'
import { between, Receiver } from './decide-receiver.ts'

const MOST_EVENTS = 1000

/**
 * Lives one case on a simulated clock, with the real decision in charge, and throws a Violation at
 * the first broken promise. `distort` changes what the decision is told, to break a rule on purpose.
 */
export function live(story, distort?) {
  const world = new World(story, distort)
  world.run()
  return world
}

class World {
  now = 0
  ledger = []
  demand = 'awaited'
  abandoned = false
  policy
  receiver = new Receiver()
  /** Every attempt and every decision, for the test that asks what the cases reach. */
  requests = []
  decisions = []
  last
  #story
  #distort
  #agenda = []
  #lookups = 0
  #busy = false
  #alarm

  constructor(story, distort) {
    this.#story = story
    this.#distort = distort
    this.policy = story.policy
  }

  run() {
    let at = 0
    for (const incident of this.#story.incidents) {
      at += incident.afterMs
      this.#at(at, () => this.#befall(incident))
    }
    this.#at(0, () => this.#work())
    // Nobody leaves a run paused for ever.
    this.#at(at + 5000, () => this.#befall({ kind: 'resume' }))
    for (let events = 0; this.#agenda.length > 0; events++) {
      promise(events < MOST_EVENTS, 'never ends')
      const event = this.#agenda.shift()
      this.now = event.at
      event.happen()
      this.#review()
    }
    checkEnding(this)
  }

  #at(at, happen) {
    this.#agenda.push({ at, happen })
    this.#agenda.sort((a, b) => a.at - b.at)
  }

  #note(event) {
    this.ledger = append(this.ledger, { ...event, at: this.now })
  }

  #situation() {
    const truth = { ledger: this.ledger, policy: this.policy, demand: this.demand }
    const { ledger, policy, demand } = { ...truth, ...this.#distort?.(truth) }
    return { facts: factsOf(ledger), policy, demand, now: this.now, chance: this.#story.chance }
  }

  /** Holds what the engine believes against what is true, and sets the worker's alarm. */
  #review() {
    const situation = this.#situation()
    const decision = decide(situation)
    this.last = { ...situation, decision }
    this.decisions.push(this.last)
    checkNow(this)

    const dueAt = this.#busy ? undefined : decision.dueAt
    if (dueAt === undefined || (this.#alarm && this.#alarm.dueAt <= dueAt)) return
    const alarm = { dueAt }
    this.#alarm = alarm
    this.#at(Math.max(dueAt, this.now) + this.#story.tardyMs, () => {
      if (this.#alarm !== alarm) return
      this.#alarm = undefined
      this.#work()
    })
  }

  neverHappens() {
    return this.receiver.operations.length === 0 && !this.requests.some(({ onItsWay }) => onItsWay)
  }

  #work() {
    const { next, dueAt = Infinity } = decide(this.#situation())
    if (this.#busy || dueAt > this.now) return
    promise(next !== 'answer', 'stranded')
    this.#busy = true
    if (next === 'lookup') this.#lookUp()
    else this.#send(next)
  }

  #send(purpose) {
    promise(this.demand === 'awaited' && !this.abandoned, 'sent unawaited')
    const { policy, now } = this
    const fate = this.#story.requests[this.requests.length] ?? HEALTHY_REQUEST
    const deadline = now + policy.timeoutMs
    const request = { policy, deadline, fate, purpose }
    const attempt = this.requests.push(request)
    this.#note(attemptBegun(policy, attempt, purpose, attempt))

    let open = true
    const answer = (fields) => {
      this.#note({ type: 'answer', attempt, ...fields })
      if (open) this.#busy = false
      open = false
    }
    // A timeout, a proxy's error and a worker's takeover all record the same doubt.
    const endsEarly = fate.worker !== 'lives' || fate.reply === 'garbled'
    const doubtAt = between(now, deadline, endsEarly ? fate.workerLasts : 1)
    this.#at(doubtAt, () => open && answer({ outcome: 'unknown' }))
    if (fate.worker === 'diesBeforeSending') return
    this.receiver.left(now)
    if (fate.receiver === 'unreached') return

    const reply = (at, fields) => {
      if (fate.reply === 'lost' || fate.reply === 'garbled') return
      if (fate.worker === 'diesAfterSending') return
      const lateMs = fate.reply === 'late' ? policy.timeoutMs * 2 : 0
      this.#at(Math.max(at, this.now) + lateMs, () => answer(fields))
    }
    request.onItsWay = fate.receiver === 'performs'
    this.#at(between(now, deadline, fate.travel), () => {
      if (!request.onItsWay) {
        return reply(this.now, { outcome: fate.receiver, retryAfterMs: fate.retryAfterMs })
      }
      request.onItsWay = false
      const { id, doneAt } = this.receiver.accept(request, this.now)
      reply(doneAt, { outcome: 'confirmed', reference: id })
      if (fate.callbackAfterMs === undefined) return
      const callbackAt = Math.max(doneAt, this.now) + fate.callbackAfterMs
      this.#at(callbackAt, () => this.#note({ type: 'report', reference: id }))
    })
  }

  #lookUp() {
    const { policy, now } = this
    promise(policy.lookup, 'looked up without a lookup')
    const fate = this.#story.lookups[this.#lookups++] ?? HEALTHY_LOOKUP
    const endsAt = between(now, now + policy.timeoutMs, fate.takes)
    const check = { type: 'check', askedAt: now, visibleAfterMs: policy.visibleAfterMs }
    this.#at(between(now, endsAt, fate.readsAt), () => {
      if (!fate.fails) check.matches = this.receiver.visible(policy, this.now)
    })
    // A worker that lost its lease records what it saw long after another has taken over.
    this.#at(endsAt + (fate.losesLease ? 2500 : 0), () => this.#note(check))
    this.#at(endsAt, () => {
      this.#busy = false
    })
  }

  #befall({ kind, change }) {
    if (kind === 'deploy') this.policy = { ...this.policy, ...change }
    if (kind === 'pause' && this.demand === 'awaited') this.demand = 'paused'
    if (kind === 'resume' && this.demand === 'paused') this.demand = 'awaited'
    if (kind === 'cancel') this.demand = 'none'

    const situation = this.#situation()
    if (situation.facts.certainty !== 'unknown') return
    const act = (action, more?) => this.#note({ type: 'action', action, by: 'operator', ...more })
    const check = kind === 'recover' && recovery(situation)
    if (check) act('recover', { check })
    if (kind === 'abandon') {
      act('abandon')
      this.abandoned = true
      // Its step has thrown.
      this.demand = 'none'
    }
    // This person's evidence is right: what follows from wrong evidence is not promised.
    if (kind === 'investigate') {
      const [reference] = this.receiver.done(this.now)
      if (reference) act('confirm', { reference })
      else if (this.neverHappens() && !inFlight(situation.facts)) act('declareNotStarted')
    }
  }
}
