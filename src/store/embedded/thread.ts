import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { type MessagePort, parentPort, workerData } from 'node:worker_threads'
import { Backend } from './backend.ts'
import { type Launch, NO_ROWS, type Reply, type Request } from './messages.ts'
import { SyncedFS } from './synced-fs.ts'

async function serve(port: MessagePort, { folder }: Launch): Promise<void> {
  if (folder) mkdirSync(folder, { recursive: true, mode: 0o700 })
  const backend = await (folder
    ? Backend.start({ fs: new SyncedFS(join(folder, 'postgres')) }, [
        'fsync=on',
        'wal_sync_method=fsync',
      ])
    : Backend.start({}, []))
  let last = Promise.resolve()
  port.on('message', (request: Request) => {
    last = last.then(async () => port.postMessage(await answer(backend, request)))
  })
  port.postMessage(NO_ROWS)
}

async function answer(backend: Backend, request: Request): Promise<Reply> {
  const reply = request.kind === 'query' ? await backend.run(request.text, request.values) : NO_ROWS
  if (request.kind === 'query' && !request.alone) return reply
  if (backend.inTransaction) await backend.run('ROLLBACK')
  if (request.kind !== 'close') return reply
  await backend.close()
  process.exit()
}

if (parentPort) void serve(parentPort, workerData)
