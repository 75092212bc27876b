import type { Sql } from '../../store/database.ts'
import { positionsOf } from '../capacity/api.ts'
import type { EffectState } from '../effects/state.ts'
import type { Activity, Awaited } from '../queue/activity.ts'

/** One answer to "where is this case?". */
export type WaitingFor =
  /** `step` is null for a run whose `at` has not come. */
  | { kind: 'timer'; step: string | null; until: Date }
  | { kind: 'retry'; step: string; until: Date; attempt: number }
  | { kind: 'signal'; step: string; names: string[]; until: Date | null }
  | { kind: 'task'; step: string; taskId: string; until: Date | null }
  | { kind: 'child'; step: string; runId: string }
  | { kind: 'effect'; step: string; effectId: string; state: EffectState }
  | { kind: 'capacity'; step: string; capacity: string; position: number }
  /** `available` is false when no live worker has this version of the workflow. */
  | { kind: 'worker'; step: null; available: boolean }
  /** The coalesced run that it follows. */
  | { kind: 'run'; step: null; runId: string }

/** A live run's queue row. */
export interface Standing {
  state: 'scheduled' | 'held' | 'ready' | 'suspect' | 'running' | 'waiting'
  paused: boolean
  dueAt: number | null
  activity: Activity | null
  hasWorker: boolean
  anyWorker: boolean
  follows: string | null
  effects: { id: string; step: string; state: EffectState }[]
}

/** For each run, its waits as its owner last reported them, joined with what only the database knows. */
export async function waitsOf(
  sql: Sql,
  runs: Map<string, Standing>,
): Promise<Map<string, WaitingFor[]>> {
  const jobs = [...runs].flatMap(([id, { effects }]) => [id, ...effects.map((effect) => effect.id)])
  const places = await positionsOf(sql, jobs)
  const waits = new Map<string, WaitingFor[]>()
  for (const [id, run] of runs) {
    const inLine = (job: string, step?: string): WaitingFor[] =>
      places
        .filter((place) => place.job === job)
        .map(({ capacity, position, ...place }) => ({
          kind: 'capacity',
          step: step ?? place.step,
          capacity,
          position,
        }))
    const effects = run.effects.flatMap(({ id: effectId, step, state }): WaitingFor[] => {
      const line = inLine(effectId, step)
      return line.length > 0 ? line : [{ kind: 'effect', step, effectId, state }]
    })
    const reported =
      run.state === 'waiting' || run.state === 'running' ? (run.activity?.waits ?? []) : []
    waits.set(id, [...reported.flatMap(shown), ...inLine(id), ...effects, ...ofTheQueue(run)])
  }
  return waits
}

function shown(wait: Awaited): WaitingFor[] {
  if (wait.kind === 'effect' || wait.kind === 'capacity') return []
  if (wait.kind === 'child') return [wait]
  return [{ ...wait, until: wait.until === undefined ? null : new Date(wait.until) } as WaitingFor]
}

function ofTheQueue(run: Standing): WaitingFor[] {
  const { state, dueAt, follows, hasWorker } = run
  const waits: WaitingFor[] = []
  if (state === 'scheduled') waits.push({ kind: 'timer', step: null, until: new Date(dueAt ?? 0) })
  if (follows) waits.push({ kind: 'run', step: null, runId: follows })
  if (needsWorker(run)) waits.push({ kind: 'worker', step: null, available: hasWorker })
  return waits
}

function needsWorker({ state, paused, hasWorker, anyWorker }: Standing): boolean {
  if (paused || state === 'running') return false
  // Ready now; or workers are running, and none of them could take it once its wait is over.
  return state === 'ready' || state === 'suspect' || (anyWorker && !hasWorker)
}
