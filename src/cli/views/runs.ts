import type { HistoryEvent, RunInfo, WaitingFor } from '../../index.ts'
import { counted } from '../terminal.ts'
import { type Column, facts, failure, time, value, type Wire, words } from './layout.ts'

export type Run = Wire<RunInfo>

const MOST_NAMED = 3

const EFFECT_WAITS = {
  sending: 'which is being sent',
  checking: 'which is being checked',
  needs_person: 'which needs a person',
  closed: 'which has been settled',
}

export const RUN_COLUMNS: Column<Run>[] = [
  ['id', (run) => run.id],
  ['workflow', (run) => run.workflow],
  ['status', (run) => (run.cancelling ? 'cancelling' : run.status)],
  ['waiting for', (run) => [...new Set(run.waitingFor.map(({ kind }) => kind))].join(', ') || null],
  ['effects', (run) => run.certainty && words(run.certainty)],
  ['started', (run) => time(run.createdAt)],
  ['key', (run) => run.key],
]

export const HISTORY_COLUMNS: Column<Wire<HistoryEvent>>[] = [
  ['time', (event) => time(event.at)],
  ['kind', (event) => event.kind],
  ['step', (event) => event.step],
  ['event', (event) => event.event + (event.reused ? ' (reused)' : '')],
  ['by', (event) => event.by],
  [
    'detail',
    ({ error, note, until, id, value: json }) =>
      failure(error) ?? note ?? value(json) ?? id ?? (until && `until ${time(until)}`),
  ],
]

export function runView(run: Run): string[] {
  const { confirmed, unknown, notStarted } = run.effects
  return [
    standing(run),
    '',
    ...facts({
      Run: run.id,
      Workflow: `${run.workflow}, version ${run.version}`,
      Status: run.status,
      Key: run.key,
      Effects:
        run.certainty && `${confirmed} confirmed, ${unknown} unknown, ${notStarted} not started`,
      Parent: run.parent && `${run.parent.id}, step ${run.parent.step}`,
      'Rerun of': run.rerunOf,
      'Rerun as': run.rerunBy,
      Started: time(run.createdAt),
      Ended: time(run.endedAt),
      Input: value(run.input),
      Output: value(run.output),
    }),
  ]
}

/** Where a run stands, in a sentence. A doubt is told apart, since it outlives the run. */
export function standing(run: Run): string {
  const { unknown } = run.effects
  const doubt = ` ${counted(unknown, 'effect')} may or may not have happened.`
  return `This run ${predicate(run).replace(/\.$/, '')}.${unknown > 0 ? doubt : ''}`
}

function predicate({ status, error, paused, cancelling, running, waitingFor }: Run): string {
  if (status === 'completed') return 'has completed'
  if (status === 'failed') return `has failed: ${error?.message}`
  if (status === 'cancelled') return 'was cancelled'
  if (paused?.cause === 'Requested') {
    return `was paused${paused.by ? ` by ${paused.by}` : ''}${paused.note ? `: ${paused.note}` : ''}`
  }
  if (paused) return `was paused by the engine (${paused.cause}): ${paused.message}`
  const steps = running.map(({ step, attempt }) => `"${step}" (attempt ${attempt})`)
  const parts = [
    ...(cancelling ? ['cleaning up after being cancelled'] : []),
    ...(steps.length > 0 ? [`running step ${some(steps)}`] : []),
    ...(waitingFor.length > 0 ? [`waiting for ${some(waitingFor.map(awaited))}`] : []),
  ]
  return `is ${parts.join(', and ') || status}`
}

function some(phrases: string[]): string {
  const rest = phrases.length - MOST_NAMED
  return [...phrases.slice(0, MOST_NAMED), ...(rest > 0 ? [`${rest} more`] : [])].join(' and ')
}

function awaited(wait: Wire<WaitingFor>): string {
  switch (wait.kind) {
    case 'timer':
      return `${wait.step === null ? 'its start' : `the end of sleep "${wait.step}"`} at ${time(wait.until)}`
    case 'retry':
      return `another attempt at step "${wait.step}" at ${time(wait.until)}`
    case 'signal':
      return `the signal "${wait.names.join('" or "')}"${wait.until ? ` until ${time(wait.until)}` : ''}`
    case 'task':
      return `a person to decide task ${wait.taskId}`
    case 'child':
      return `its child run ${wait.runId}`
    case 'effect':
      return `effect "${wait.step}" (${wait.effectId}), ${EFFECT_WAITS[wait.state]}`
    case 'capacity':
      return `its turn at "${wait.capacity}", where it is number ${wait.position} in line`
    case 'worker':
      return wait.available
        ? 'a worker'
        : 'a worker that has this version of its workflow; none has'
    case 'run':
      return `run ${wait.runId} to end`
  }
}
