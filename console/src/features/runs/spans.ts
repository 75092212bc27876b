import type { HistoryEvent, Run } from './data.ts'
import { isDoubt } from './standing.ts'

export type SpanState =
  | 'completed'
  | 'reused'
  | 'failed'
  | 'cancelled'
  | 'unconfirmed'
  | 'doubt'
  | 'running'
  | 'waiting'
  /** It has no outcome among the events that have been read. */
  | 'open'

export interface Bar {
  from: number
  to: number
  /** An attempt that failed, the rest before the next, or the step as it now stands. */
  shows: 'attempt' | 'rest' | 'state'
}

/** One call of the workflow, from its first event to its last. */
export interface Span {
  key: string
  kind: Exclude<HistoryEvent['kind'], 'run'>
  step: string
  state: SpanState
  events: HistoryEvent[]
  bars: Bar[]
  attempts: number
  /** The effect, task or run that it is about. */
  id?: string
  running?: Run['running'][number]
  position?: number
}

/** Something that happened to the run as a whole. */
export interface Mark {
  key: string
  mark: HistoryEvent
}

const OUTCOMES = ['completed', 'failed', 'cancelled']
const ms = Date.parse

/** A step's events are written when its attempts end, with how long each took. */
function barsOfStep({ events, running }: Span, end: number): Bar[] {
  const bars = events.flatMap(({ at, event, durationMs = 0, until }): Bar[] => [
    { from: ms(at) - durationMs, to: ms(at), shows: event === 'retrying' ? 'attempt' : 'state' },
    ...(until ? [{ from: ms(at), to: Math.min(ms(until), end), shows: 'rest' as const }] : []),
  ])
  return running ? [...bars, { from: ms(running.startedAt), to: end, shows: 'state' }] : bars
}

function finish(span: Span, now: number, refused: Set<string>): void {
  const { kind, events } = span
  const outcome = events.find(({ event }) => OUTCOMES.includes(event))
  span.id ??= events.findLast(({ id }) => id)?.id
  if (outcome) {
    span.running = span.position = undefined
    const unconfirmed =
      outcome.event === 'failed' &&
      (kind === 'effect' ? !refused.has(span.id ?? '') : isDoubt(outcome.error))
    span.state = unconfirmed ? 'unconfirmed' : (outcome.event as SpanState)
    if (outcome.reused && outcome.event === 'completed') span.state = 'reused'
  }
  span.attempts = span.running?.attempt ?? events.findLast(({ attempt }) => attempt)?.attempt ?? 1
  if (outcome?.reused) return
  const [first] = events
  const end = outcome ? ms(outcome.at) : now
  if (kind === 'step') span.bars = barsOfStep(span, end)
  else if (first) {
    const to = span.state === 'open' ? ms(first.at) : end
    span.bars = [{ from: ms(first.at), to, shows: 'state' }]
  }
}

/**
 * A history as the rows of a waterfall, joined with what the run is doing now. `refused` holds the
 * effects known not to have started: any other effect that gave no result may have happened.
 */
export function rowsOf(
  run: Run,
  history: HistoryEvent[],
  now: number,
  refused: Set<string>,
): (Span | Mark)[] {
  const rows: (Span | Mark)[] = []
  const spans = new Map<string, Span>()
  function spanOf(kind: Span['kind'], step: string): Span {
    const key = `${kind}:${step}`
    const span = spans.get(key) ?? {
      key,
      kind,
      step,
      state: 'open',
      events: [],
      bars: [],
      attempts: 1,
    }
    if (!spans.has(key)) rows.push(span)
    spans.set(key, span)
    return span
  }
  for (const [place, event] of history.entries()) {
    if (event.kind === 'run' || event.event === 'received')
      rows.push({ key: `${place}`, mark: event })
    else spanOf(event.kind, event.step ?? '').events.push(event)
  }
  for (const wait of run.waitingFor) {
    if (wait.step === null) continue
    const inLine = spans.has(`effect:${wait.step}`) ? 'effect' : 'step'
    const renamed = { timer: 'sleep', retry: 'step', capacity: inLine } as const
    const kind =
      wait.kind in renamed
        ? renamed[wait.kind as keyof typeof renamed]
        : (wait.kind as Span['kind'])
    // The wait that began on a later page of the history gets its row when that is read.
    const span = kind === 'step' ? spanOf(kind, wait.step) : spans.get(`${kind}:${wait.step}`)
    if (!span) continue
    span.state = 'waiting'
    if (wait.kind === 'capacity') span.position = wait.position
    if (wait.kind !== 'effect') continue
    span.state = wait.state === 'sending' ? 'running' : 'doubt'
    span.id = wait.effectId
  }
  for (const running of run.running) {
    Object.assign(spanOf('step', running.step), { state: 'running', running })
  }
  for (const span of spans.values()) finish(span, now, refused)
  return rows
}
