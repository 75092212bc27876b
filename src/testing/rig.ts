import { setTimeout as sleep } from 'node:timers/promises'
import { checkText } from '../core/options.ts'
import type { Core } from '../engine/core.ts'
import type { LocalWorker } from '../engine/worker/worker.ts'
import { expireLeases, type Moment, moveClockTo, readMoment } from './clock.ts'

type Fault = 'lose reply' | 'crash'

/** Runs the test engine's worker: waits for it, moves its clock and makes it fail. */
export class Rig {
  readonly #core: Core
  readonly #armed: { step: string; fault: Fault }[] = []
  #worker: LocalWorker | undefined
  #restarting: Promise<void> = Promise.resolve()

  constructor(core: Core) {
    this.#core = core
  }

  arm(step: string, fault: Fault): void {
    this.#armed.push({ step: checkText("The step's name", step, 300), fault })
  }

  restart(): Promise<void> {
    this.#restarting = this.#restarting.then(async () => {
      await this.#worker?.kill()
      await expireLeases(this.#core.database)
      // Nothing stays in memory, so every wait is proved across a replay.
      this.#worker = await this.#core.work(
        {},
        { lingerMs: 0, afterWork: (step) => this.#afterWork(step) },
      )
    })
    return this.#restarting
  }

  async settle(): Promise<Moment> {
    for (;;) {
      await this.#restarting
      const moment = await readMoment(this.#core.database)
      const due = (moment.nextDueAt ?? Infinity) <= moment.now
      if (!moment.busy && !due) return moment
      if (due) this.#worker?.expect(0)
      else this.#core.database.hint('wake')
      await sleep(2)
    }
  }

  async jump(to: number): Promise<Moment> {
    await moveClockTo(this.#core.database, to)
    return this.settle()
  }

  async stop(): Promise<void> {
    await this.#restarting
    await this.#worker?.stop({ timeout: 0 })
  }

  async #afterWork(step: string): Promise<Error | undefined> {
    const index = this.#armed.findIndex((armed) => armed.step === step)
    if (index === -1) return undefined
    if (this.#armed.splice(index, 1)[0]?.fault === 'lose reply')
      return new Error('The reply was lost')
    await this.restart()
    return new Promise(() => {})
  }
}
