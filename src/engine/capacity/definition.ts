import { type Duration, toTimerMs } from '../../core/duration.ts'
import { CertezaError } from '../../core/errors.ts'
import { checkInteger, checkName, checkOptions, invalidOption } from '../../core/options.ts'

export interface CapacityOptions {
  name: string
  /** How many steps and sends may be inside at once, across all workers. */
  slots?: number
  /** How many may begin in any window of length `per`, across all workers. */
  rate?: { count: number; per: Duration }
}

export interface Capacity {
  readonly name: string
  /** @internal */
  readonly slots: number | null
  /** @internal */
  readonly rate: { readonly count: number; readonly perMs: number } | null
}

const declared = new WeakSet<Capacity>()

/** Declares a scarce provider. Work that finds no room waits in its line. */
export function capacity(options: CapacityOptions): Capacity {
  checkOptions('capacity', options, ['name', 'slots', 'rate'])
  const { name, slots, rate } = options
  checkName("A capacity's name", name)
  if (slots === undefined && rate === undefined) {
    throw new CertezaError('invalid_option', `Capacity "${name}" needs slots, a rate or both.`)
  }
  if (rate !== undefined) checkOptions(`rate of capacity "${name}"`, rate, ['count', 'per'])
  const made: Capacity = Object.freeze({
    name,
    slots: slots === undefined ? null : checkInteger(`slots of capacity "${name}"`, slots, 1),
    rate: rate
      ? {
          count: checkInteger(`rate.count of capacity "${name}"`, rate.count, 1),
          perMs: toTimerMs(`rate.per of capacity "${name}"`, rate.per),
        }
      : null,
  })
  declared.add(made)
  return made
}

/** False for a copy that was stored with an effect, whose limits may be out of date. */
export const isDeclared = (value: Capacity): boolean => declared.has(value)

export function checkCapacity(what: string, value: Capacity | undefined): void {
  if (value !== undefined && !isDeclared(value)) {
    throw invalidOption(what, value, 'what capacity({ name, slots }) returns')
  }
}
