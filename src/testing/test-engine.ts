import { rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Pool } from 'pg'
import { type Duration, toMs, toTimerMs } from '../core/duration.ts'
import { CertezaError, show } from '../core/errors.ts'
import { newId } from '../core/ids.ts'
import { checkDate, checkOptions } from '../core/options.ts'
import type { WaitingFor } from '../engine/control/waiting-for.ts'
import { Core, type EngineOptions } from '../engine/core.ts'
import { engineOf } from '../engine/engine.ts'
import type { Client, RunId } from '../engine/surface.ts'
import { openInMemory } from '../store/embedded/driver.ts'
import { openDriver } from '../store/open.ts'
import { installClock, keepWorkerPresent, readMoment } from './clock.ts'
import { Rig } from './rig.ts'

export interface TestEngineOptions
  extends Pick<EngineOptions, 'workflows' | 'effects' | 'onError'> {
  /** A PostgreSQL in which to make a throwaway schema. Default: a database in memory. */
  database?: string | Pool
  /** Where its clock begins. Default: the present. */
  now?: Date
  /** The real time after which one `settle`, `skip` or `result` gives up. Default 1m. */
  timeout?: Duration
}

interface TestClient extends Omit<Client, 'result'> {
  /** Skips time until the run ends. Throws if it waits for something that time cannot bring. */
  result<Output = unknown>(id: RunId<Output>): Promise<Output>
}

/** The real engine with a worker running, on a clock that can jump. Steps run in real time. */
export interface TestEngine extends TestClient {
  /** Resolves when every run has ended or is waiting. */
  settle(): Promise<void>
  /** Moves time on by a duration or to a date, doing all that falls due on the way, in order. */
  skip(to: Duration | Date): Promise<void>
  now(): Promise<Date>
  /** The next time that this step or effect has done its work, its answer is lost. */
  loseReply(step: string): void
  /** The next time that this step or effect has done its work, the worker dies before recording it. */
  crashAt(step: string): void
  /** Kills the worker, with all that it has in memory, and starts another. */
  restart(): Promise<void>
  tenant(name: string): TestClient
  /** Deletes all that it stored. Then throws if a `loseReply` or `crashAt` never happened. */
  close(): Promise<void>
}

export async function createTestEngine(options: TestEngineOptions): Promise<TestEngine> {
  checkOptions('createTestEngine', options, [
    'workflows',
    'effects',
    'onError',
    'database',
    'now',
    'timeout',
  ])
  const { core, rig, dispose } = await assemble(options)
  const { work: _, ...engine } = engineOf(core)
  let closed: Promise<void> | undefined

  return {
    ...skipping(engine, rig),
    tenant: (name) => skipping(engine.tenant(name), rig),
    settle: () => rig.advance(() => undefined),
    now: async () => new Date((await readMoment(core.database)).now),
    loseReply: (step) => rig.faults.arm('loseReply', step),
    crashAt: (step) => rig.faults.arm('crashAt', step),
    restart: () => rig.restart(),

    // Only the first call throws, so that a test can expect it and still close in its teardown.
    close() {
      if (closed) return closed
      closed = dispose()
      return closed.then(() => rig.faults.checkAllHappened())
    },

    async skip(to) {
      let until = to instanceof Date ? checkDate('The time to skip to', to) : undefined
      const lengthMs = to instanceof Date ? 0 : toMs('The time to skip', to)
      await rig.advance(({ now }) => {
        until ??= now + lengthMs
        return now < until ? until : undefined
      })
    },
  }
}

async function assemble(
  options: TestEngineOptions,
): Promise<{ core: Core; rig: Rig; dispose(): Promise<void> }> {
  const { database, now, timeout = '1m' } = options
  const startAt = now === undefined ? undefined : checkDate('now', now)
  const timeoutMs = toTimerMs('timeout', timeout)
  const name = `certeza_test_${newId().replaceAll('-', '')}`
  const blobs = join(tmpdir(), name)
  const core = await Core.open({ ...options, schema: database ? name : undefined, blobs }, () =>
    database ? openDriver(database) : openInMemory(),
  )
  const rig = new Rig(core, timeoutMs)
  async function dispose(): Promise<void> {
    await rig.stop()
    await core.close()
    await rm(blobs, { recursive: true, force: true })
    if (database) await dropSchema(database, name)
  }
  try {
    await installClock(core.database, startAt)
    await rig.restart()
    await keepWorkerPresent(core.database)
  } catch (error) {
    await dispose()
    throw error
  }
  return { core, rig, dispose }
}

// On a connection of its own, so that no last query of the engine's can find its tables gone.
async function dropSchema(database: string | Pool, name: string): Promise<void> {
  const driver = await openDriver(database)
  await driver.query(`DROP SCHEMA ${name} CASCADE`).finally(() => driver.close())
}

function skipping(client: Client, rig: Rig): TestClient {
  return {
    ...client,
    async result(id) {
      await rig.advance(async ({ nextDueAt, timers }) => {
        const { endedAt, status, waitingFor, error } = await client.runs.get(id)
        if (endedAt) return undefined
        if (timers && nextDueAt !== null && status !== 'paused') return nextDueAt
        const why = error?.message ?? `It waits for ${waitingFor.map(explain).join(' ')}`
        throw new CertezaError(
          'timeout',
          `Run ${id} is ${status}, and skipping time will not end it. ${why}`,
        )
      })
      return client.result(id)
    },
  }
}

const WAYS_ON: Partial<Record<WaitingFor['kind'], string>> = {
  worker: ' Add its workflow to createTestEngine({ workflows }).',
  signal: ' Send it with engine.signal.',
  task: ' Decide it with engine.tasks.decide.',
  effect: ' Settle the doubt as a person would, such as with engine.effects.confirm.',
}

function explain(wait: WaitingFor): string {
  return `${show(wait)}.${WAYS_ON[wait.kind] ?? ''}`
}
