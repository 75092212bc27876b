import { decode } from '../../core/codec.ts'
import { restoreError } from '../../core/stored-error.ts'
import type { Sql } from '../../store/database.ts'
import { type RunFacts, type RunRow, readRunRows } from './run-read.ts'
import { type WaitingFor, waitsOf } from './waiting-for.ts'

export interface RunInfo extends RunFacts {
  waitingFor: WaitingFor[]
  /** The steps whose code is running, as of its worker's last report. */
  running: {
    step: string
    attempt: number
    startedAt: Date
    heartbeatAt: Date | null
    progress: string | null
  }[]
  /** Of all its effects, its children's included. Null if it has none. */
  certainty: 'not_started' | 'unknown' | 'confirmed' | 'partial' | null
  input: unknown
  output: unknown
  /** Why it failed or was cancelled, or why the engine paused it. */
  error: Error | null
  createdAt: Date
  endedAt: Date | null
}

/** In the order given, leaving out those that do not exist. */
export async function runInfos(sql: Sql, ids: string[]): Promise<RunInfo[]> {
  const rows = await readRunRows(sql, ids)
  const live = rows.flatMap(({ id, standing }) => (standing ? [[id, standing] as const] : []))
  const waits = await waitsOf(sql, new Map(live))
  return rows.map((row) => runInfo(row, waits.get(row.id) ?? []))
}

function runInfo({ standing, ...row }: RunRow, waitingFor: WaitingFor[]): RunInfo {
  const { paused } = row
  const error =
    row.error ??
    (paused && paused.cause !== 'Requested' && { name: paused.cause, message: paused.message })
  const steps = standing?.state === 'running' ? (standing.activity?.steps ?? []) : []
  return {
    ...row,
    waitingFor,
    running: steps.map(({ step, attempt, startedAt, heartbeatAt, progress = null }) => ({
      ...{ step, attempt, progress, startedAt: new Date(startedAt) },
      heartbeatAt: heartbeatAt === undefined ? null : new Date(heartbeatAt),
    })),
    certainty: certaintyOf(row),
    input: decode(row.input),
    output: decode(row.output),
    error: error ? restoreError(error) : null,
    createdAt: new Date(row.createdAt),
    endedAt: row.endedAt === null ? null : new Date(row.endedAt),
  }
}

function certaintyOf({ status, effects }: RunFacts): RunInfo['certainty'] {
  const { confirmed, unknown, notStarted } = effects
  if (confirmed === 0) return unknown > 0 ? 'unknown' : notStarted > 0 ? 'not_started' : null
  const stoppedShort = status === 'failed' || status === 'cancelled'
  return unknown + notStarted > 0 || stoppedShort ? 'partial' : 'confirmed'
}
