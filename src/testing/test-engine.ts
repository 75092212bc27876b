import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Pool } from 'pg'
import { type Duration, toMs } from '../core/duration.ts'
import { CertezaError, show } from '../core/errors.ts'
import { newId } from '../core/ids.ts'
import { checkOptions } from '../core/options.ts'
import { Core, type EngineOptions } from '../engine/core.ts'
import { type Engine, engineOf } from '../engine/engine.ts'
import type { RunId } from '../engine/surface.ts'
import { openInMemory } from '../store/embedded/driver.ts'
import { openDriver } from '../store/open.ts'
import { installClock, readMoment } from './clock.ts'
import { Rig } from './rig.ts'

export interface TestEngineOptions
  extends Pick<EngineOptions, 'workflows' | 'effects' | 'onError'> {
  /** A PostgreSQL in which to make a throwaway schema. Default: a database in memory. */
  database?: string | Pool
}

/** The real engine with a worker running, on a clock that can jump. Steps run in real time. */
export interface TestEngine extends Omit<Engine, 'work' | 'result'> {
  /** Resolves when every run has ended or is waiting. */
  settle(): Promise<void>
  /** Moves time on by a duration or to a date, doing all that falls due on the way, in order. */
  skip(to: Duration | Date): Promise<void>
  /** Skips time until the run ends. Throws if it waits for something that time cannot bring. */
  result<Output = unknown>(id: RunId<Output>): Promise<Output>
  now(): Promise<Date>
  /** The next time that this step or effect has done its work, its answer is lost. */
  loseReply(step: string): void
  /** The next time that this step or effect has done its work, the worker dies before recording it. */
  crashAt(step: string): void
  /** Kills the worker, with all that it has in memory, and starts another. */
  restart(): Promise<void>
}

// A schedule always has a next tick, so waiting for a run that will never end needs a bound.
const MOST_JUMPS = 2000

export async function createTestEngine(options: TestEngineOptions): Promise<TestEngine> {
  checkOptions('createTestEngine', options, ['workflows', 'effects', 'database', 'onError'])
  const { database } = options
  const blobs = await mkdtemp(join(tmpdir(), 'certeza-test-'))
  const schema = database ? `certeza_test_${newId().replaceAll('-', '')}` : undefined
  const core = await Core.open({ ...options, schema, blobs }, () =>
    database ? openDriver(database) : openInMemory(),
  )
  await installClock(core.database)
  const rig = new Rig(core)
  await rig.restart()
  const { work: _, ...engine } = engineOf(core)
  let closed: Promise<void> | undefined

  async function close(): Promise<void> {
    await rig.stop()
    if (schema) await core.database.rows(`DROP SCHEMA ${schema} CASCADE`)
    await core.close()
    await rm(blobs, { recursive: true, force: true })
  }

  return {
    ...engine,
    settle: async () => void (await rig.settle()),
    now: async () => new Date((await readMoment(core.database)).now),
    loseReply: (step) => rig.arm(step, 'lose reply'),
    crashAt: (step) => rig.arm(step, 'crash'),
    restart: () => rig.restart(),
    close: () => (closed ??= close()),

    async skip(to) {
      let moment = await rig.settle()
      const until = to instanceof Date ? to.getTime() : moment.now + toMs('The time to skip', to)
      while (moment.now < until) moment = await rig.jump(Math.min(moment.nextDueAt ?? until, until))
    },

    async result(id) {
      let moment = await rig.settle()
      for (let jumps = 0; ; jumps++) {
        const { endedAt, status, waitingFor, error } = await engine.runs.get(id)
        if (endedAt) return engine.result(id)
        if (moment.nextDueAt === null || jumps === MOST_JUMPS) {
          const why =
            error?.message ?? `It waits for ${waitingFor.map(show).join(', ') || 'a resume'}.`
          throw new CertezaError(
            'timeout',
            `Run ${id} is ${status}, and skipping time will not end it. ${why}`,
          )
        }
        moment = await rig.jump(moment.nextDueAt)
      }
    },
  }
}
