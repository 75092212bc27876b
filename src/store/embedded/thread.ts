import { type MessagePort, parentPort, workerData } from 'node:worker_threads'
import { CertezaError, toError } from '../../core/errors.ts'
import { Backend } from './backend.ts'
import { claimFolder } from './folder.ts'
import { compilePostgres } from './installed.ts'
import { type Launch, NO_ROWS, type Reply, type Request } from './messages.ts'
import { startPostgres } from './start.ts'
import { SyncedFS } from './synced-fs.ts'
import { emptyDatabase } from './template.ts'
import { Upkeep } from './upkeep.ts'

const port = parentPort as MessagePort

// The default method is fdatasync, which Emscripten ignores and offers no hook for.
const ON_DISK = ['fsync=on', 'wal_sync_method=fsync']
// The files are in memory already, so a large cache of them would only slow the start.
const IN_MEMORY = ['fsync=off', 'shared_buffers=16MB']

const LEFT_OPEN: Reply = {
  fault: {
    code: '25000',
    severity: 'ERROR',
    message: 'This query left a transaction open, so it was rolled back. Use engine.transaction.',
  },
}

async function serve(launch: Launch): Promise<void> {
  const { folder } = launch
  const source =
    folder === undefined
      ? { loadDataDir: await emptyDatabase() }
      : { fs: new SyncedFS(await claimFolder(folder)) }
  const compiled = launch.compiled ?? compilePostgres()
  const settings = folder === undefined ? IN_MEMORY : ON_DISK
  const backend = new Backend(
    await startPostgres({ ...source, pgliteWasmModule: compiled }, settings, stop),
  )
  let last = Promise.resolve()
  const inOrder = (work: () => Promise<void>): void => {
    last = last.then(work).catch(stop)
  }
  const upkeep: Upkeep = new Upkeep(backend, () => inOrder(() => upkeep.tend()))
  await upkeep.tend()
  port.on('message', (request: Request) =>
    inOrder(async () => {
      port.postMessage(await answer(backend, request))
      await upkeep.tend()
    }),
  )
  port.postMessage({ started: { compiled } } satisfies Reply)
}

async function answer(backend: Backend, request: Request): Promise<Reply> {
  if (request.kind === 'query') {
    const reply = await backend.run(request.text, request.values)
    if (!request.alone || !backend.inTransaction) return reply
    await backend.run('ROLLBACK')
    return 'fault' in reply ? reply : LEFT_OPEN
  }
  if (backend.inTransaction) await backend.run('ROLLBACK')
  if (request.kind === 'rollback') return { table: NO_ROWS }
  await backend.close()
  process.exit()
}

/** In a worker, process.exit ends only the thread. */
function stop(reason: unknown): never {
  const code = reason instanceof CertezaError ? reason.code : undefined
  port.postMessage({ stopped: { code, message: toError(reason).message } } satisfies Reply)
  process.exit(1)
}

serve(workerData).catch(stop)
