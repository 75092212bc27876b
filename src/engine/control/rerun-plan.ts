import { CertezaError } from '../../core/errors.ts'
import { suggestion } from '../../core/options.ts'
import type { StoredError } from '../../core/stored-error.ts'
import { type Entry, entryKey, isOutcome } from '../journal/entries.ts'

export interface RerunPlan {
  from: string | undefined
  /** Outcomes that the new run reuses, in their order. */
  kept: Entry[]
  /** Children that had begun by then, and whose outcome is not among those. */
  children: Entry[]
}

interface Ended {
  id: string
  status: string
  error: StoredError | null
}

/** Chooses what a rerun reuses: all that had an outcome before `from` did. */
export function planRerun(run: Ended, entries: Entry[], asked: string | undefined): RerunPlan {
  const calls = entries.filter(({ event }) => event !== 'drawn')
  const from = asked ?? whereItStopped(run, calls)
  const own = calls.filter(({ step }) => step === from)
  if (asked !== undefined && own.length === 0) {
    const steps = [...new Set(calls.map(({ step }) => step))]
    throw new CertezaError(
      'invalid_option',
      `Run ${run.id} has no step "${asked}".${suggestion(asked, steps)} Its history names its steps.`,
    )
  }
  const whole = run.status === 'completed' ? 0 : Infinity
  const cut = Math.min(
    (own.find(isOutcome) ?? own[0])?.seq ?? whole,
    calls.find(({ event }) => event === 'cancelled')?.seq ?? Infinity,
  )
  const before = entries.filter(({ seq }) => seq < cut)
  const kept = before.filter((entry) => isOutcome(entry) || entry.event === 'drawn')
  const finished = new Set(kept.map(entryKey))
  const children = before.filter(
    (entry) => entry.kind === 'child' && !finished.has(entryKey(entry)),
  )
  return { from, kept, children }
}

/** The step that its error names, else the last that failed. */
function whereItStopped({ status, error }: Ended, calls: Entry[]): string | undefined {
  if (status !== 'failed') return undefined
  const failures = calls.filter(({ event }) => event === 'failed').map(({ step }) => step)
  for (let cause = error ?? undefined; cause; cause = cause.cause) {
    const step = cause.fields?.step
    if (typeof step === 'string' && failures.includes(step)) return step
  }
  return failures.at(-1)
}
