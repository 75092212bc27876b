import { CertezaError } from '../../core/errors.ts'
import { suggestion } from '../../core/options.ts'
import { type Entry, entryKey, isOutcome } from '../journal/entries.ts'
import type { RunRecord } from '../journal/load.ts'
import type { Message } from '../journal/messages.ts'
import type { Original } from './rerun-original.ts'

export interface RerunPlan {
  from: string | undefined
  /** Outcomes that the new run reuses, in their order. */
  kept: Entry[]
  /** Children that had begun by then, and whose outcome is not among those. */
  children: Entry[]
  /** Those that a kept wait took, and those that no wait did, which must not be lost. */
  signals: Message[]
}

/** Chooses what a rerun reuses: all that had an outcome before `from` did. */
export function planRerun(
  run: Original,
  { entries, messages }: RunRecord,
  asked: string | undefined,
): RerunPlan {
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
  const spent = new Set(
    entries.filter(({ seq }) => seq >= cut).map(({ detail }) => detail?.message),
  )
  const signals = messages.filter(({ kind, seq }) => kind === 'signal' && !spent.has(seq))
  return { from, kept, children, signals }
}

/** The step that its error names, else the first failure that the workflow did not go on from. */
function whereItStopped({ status, error }: Original, calls: Entry[]): string | undefined {
  if (status !== 'failed') return undefined
  const failures = calls.filter(({ event }) => event === 'failed').map(({ step }) => step)
  for (let cause = error ?? undefined; cause; cause = cause.cause) {
    const step = cause.fields?.step
    if (typeof step === 'string' && failures.includes(step)) return step
  }
  const begun = new Set<string>()
  let stoppedAt: string | undefined
  for (const call of calls) {
    const wentOn = !begun.has(entryKey(call)) && call.event !== 'failed' && !call.detail?.cleanup
    if (wentOn) stoppedAt = undefined
    else if (call.event === 'failed') stoppedAt ??= call.step
    begun.add(entryKey(call))
  }
  return stoppedAt
}
