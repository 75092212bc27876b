import { setTimeout as sleep } from 'node:timers/promises'
import { describeMs } from '../core/duration.ts'
import { CertezaError, show } from '../core/errors.ts'
import type { Core } from '../engine/core.ts'
import type { LocalWorker } from '../engine/worker/worker.ts'
import {
  expireLeases,
  keepLanesPresent,
  type Moment,
  moveClockTowards,
  readMoment,
  stepsInFlight,
} from './clock.ts'
import { Faults } from './faults.ts'

const LONGEST_POLL_MS = 50

/** Runs the test engine's worker: waits for it, moves its clock and makes it fail. */
export class Rig {
  readonly faults = new Faults()
  readonly #core: Core
  readonly #timeoutMs: number
  #worker: LocalWorker | undefined
  #generation = 0
  #restarting: Promise<void> = Promise.resolve()
  #stopped = false

  constructor(core: Core, timeoutMs: number) {
    this.#core = core
    this.#timeoutMs = timeoutMs
  }

  restart(): Promise<void> {
    this.#restarting = this.#restarting.then(async () => {
      const generation = ++this.#generation
      await this.#worker?.kill()
      await expireLeases(this.#core.database)
      // Nothing stays in memory, so every wait is proved across a replay.
      this.#worker = await this.#core.work(
        {},
        { lingerMs: 0, afterWork: (step) => this.#afterWork(generation, step) },
      )
    })
    return this.#restarting
  }

  /** Lets all work come to rest, then moves time towards what `next` gives, until it gives nothing. */
  async advance(
    next: (moment: Moment) => Promise<number | undefined> | number | undefined,
  ): Promise<void> {
    const giveUpAt = performance.now() + this.#timeoutMs
    await keepLanesPresent(this.#core.database, this.#core.registry.lanes)
    for (;;) {
      const to = await next(await this.#settle(giveUpAt))
      if (to === undefined) return
      if (performance.now() > giveUpAt) throw await this.#tookTooLong()
      await moveClockTowards(this.#core.database, to)
    }
  }

  async stop(): Promise<void> {
    this.#stopped = true
    // Whoever asked for a restart has heard of its failure.
    await this.#restarting.catch(() => {})
    await this.#worker?.stop({ timeout: 0 })
  }

  async #settle(giveUpAt: number): Promise<Moment> {
    const { database } = this.#core
    const startedAt = performance.now()
    for (;;) {
      const restarting = this.#restarting
      await restarting
      const moment = await readMoment(database)
      const due = (moment.nextDueAt ?? Infinity) <= moment.now
      if (!moment.busy && !due && restarting === this.#restarting) return moment
      if (performance.now() > giveUpAt) throw await this.#tookTooLong()
      if (due) this.#worker?.expect(0)
      else database.hint('wake')
      // Quick work is noticed at once, and slow steps keep the processor.
      await sleep(Math.min(2 + (performance.now() - startedAt) / 10, LONGEST_POLL_MS))
    }
  }

  async #tookTooLong(): Promise<CertezaError> {
    const steps = await stepsInFlight(this.#core.database)
    const why =
      steps.length > 0
        ? `Still running: ${steps.map(show).join(', ')}. Steps and their timeouts take real time.`
        : 'Something keeps falling due, such as a frequent schedule or a run that loops.'
    return new CertezaError(
      'timeout',
      `The test engine did not come to rest within ${describeMs(this.#timeoutMs)}. ${why} ` +
        'If it only needs longer, give createTestEngine a greater timeout.',
    )
  }

  async #afterWork(generation: number, step: string): Promise<Error | undefined> {
    if (this.#stopped) return undefined
    if (generation === this.#generation) {
      const fault = this.faults.take(step)
      if (fault === undefined) return undefined
      if (fault === 'loseReply') return new Error('The reply was lost')
      await this.restart()
    }
    // A dead worker records nothing, not even the late answer to a send.
    return new Promise(() => {})
  }
}
