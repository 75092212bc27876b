import { availableParallelism } from 'node:os'
import { checkInteger, checkOptions, invalidOption } from '../../core/options.ts'
import { CAPS, type Caps, PIXELS } from './caps.ts'
import { Pool } from './pool/pool.ts'
import { Spools } from './pool/spools.ts'
import type { Results, Task } from './protocol.ts'
import type { Reader, SourceFile } from './types.ts'

export interface ReaderOptions {
  /** Default: the cores that are available, and at most 8. */
  processes?: number
  /** @internal */
  caps?: Partial<Caps>
}

const RETIRED_IDLE_MS = 1000

export function createReader(options: ReaderOptions = {}): Reader {
  checkOptions('createReader', options, ['processes', 'caps'])
  const { processes = Math.min(availableParallelism(), 8) } = options
  checkInteger('The number of processes', processes, 1, 256)
  const caps = { ...CAPS, ...options.caps }
  const pool = new Pool(processes, caps)
  const spools = new Spools(caps.idleMs)

  async function run<Kind extends Task['kind']>(
    file: SourceFile,
    task: Task & { kind: Kind },
    signal: AbortSignal | undefined,
  ): Promise<Results[Kind]> {
    const asked: Task = task
    if (asked.kind !== 'count') checkInteger('The page', asked.page, 1)
    const result = await spools.use(file, signal, (spool) => pool.run({ task, spool, signal }))
    return result as Results[Kind]
  }

  return {
    processes,
    countPages: (file, signal) => run(file, { kind: 'count' }, signal),
    readText: (file, page, signal) => run(file, { kind: 'text', page }, signal),
    ocr: (file, page, { languages, engine }, signal) =>
      run(file, { kind: 'ocr', page, settings: { languages: [...languages], engine } }, signal),
    async draw(file, page, { pixels, angle }, signal) {
      checkInteger("A picture's longer side", pixels, 1, PIXELS.side)
      if (!Number.isFinite(angle)) throw invalidOption('The angle', angle, 'a number of degrees')
      return run(file, { kind: 'draw', page, drawing: { pixels, angle } }, signal)
    },
    retire() {
      caps.idleMs = RETIRED_IDLE_MS
      pool.endIdle()
    },
    async close() {
      await Promise.all([pool.close(), spools.close()])
    },
  }
}
