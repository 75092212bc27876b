import { CertezaError, show } from '../core/errors.ts'
import { checkText, suggestion } from '../core/options.ts'

export type Fault = 'loseReply' | 'crashAt'

/** The faults that a test has asked for and that have not happened yet. */
export class Faults {
  readonly #armed: { step: string; fault: Fault }[] = []
  readonly #seen = new Set<string>()

  arm(fault: Fault, step: string): void {
    this.#armed.push({ step: checkText("The step's name", step, 300), fault })
  }

  /** The fault, if any, for an attempt that has just done its work. */
  take(step: string): Fault | undefined {
    this.#seen.add(step)
    const index = this.#armed.findIndex((armed) => armed.step === step)
    return index === -1 ? undefined : this.#armed.splice(index, 1)[0]?.fault
  }

  /** A test whose fault never happened has not tested what it says. */
  checkAllHappened(): void {
    if (this.#armed.length === 0) return
    const unused = this.#armed.map(({ step, fault }) => {
      const advice = this.#seen.has(step)
        ? ' Arm it before the step runs.'
        : suggestion(step, [...this.#seen]) || ' Give the name from ctx.step or ctx.effect.'
      return `${fault}(${show(step)}) never happened: no step or effect of that name ran after it.${advice}`
    })
    throw new CertezaError('invalid_option', [...new Set(unused)].join('\n'))
  }
}
