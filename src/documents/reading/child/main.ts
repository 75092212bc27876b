import { Worker } from 'node:worker_threads'
import { DocumentFault } from '../../model/faults.ts'
import { killGroup } from '../pool/launch.ts'
import type { FileFacts, Outcome, Task, ToChild } from '../protocol.ts'
import { perform } from './jobs.ts'
import { receiveRange, send, sourceOf } from './source.ts'

const [parent, memoryBytes] = process.argv.slice(2).map(Number)
new Worker(new URL('watchdog.js', import.meta.url), {
  workerData: { parent, memoryBytes },
  execArgv: [],
}).unref()

process.title = 'certeza-reader'
// A service manager signals every process at once, and the parent needs this one while it drains.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {})
// pdf.js leaves some behind when a document is closed.
process.on('unhandledRejection', () => {})
process.on('disconnect', () => killGroup(process.pid))

process.on('message', (message: ToChild) => {
  if (message.is === 'range') receiveRange(message.request, message.bytes)
  else void answer(message.task, message.file)
})

let collectedAtBytes = 0
const GARBAGE_BYTES = 32 * 2 ** 20

async function answer(task: Task, file: FileFacts): Promise<void> {
  const outcome = await perform(task, sourceOf(file)).then((value) => ({ value }), explain)
  // V8 does not feel the weight of canvases and decoded images, and would let them pile up.
  if (process.memoryUsage.rss() > collectedAtBytes + GARBAGE_BYTES) {
    globalThis.gc?.()
    await new Promise(setImmediate)
    collectedAtBytes = process.memoryUsage.rss()
  }
  const residentBytes = process.memoryUsage.rss()
  collectedAtBytes = Math.min(collectedAtBytes, residentBytes)
  send({ is: 'done', outcome, residentBytes })
}

/** A library's message may quote the document, so only ours are passed on. */
function explain(error: unknown): Outcome {
  if (error instanceof DocumentFault) return { fault: error.code, message: error.message }
  const kind = error instanceof Error ? error.name : 'Error'
  return { message: `Reading the page failed (${kind}). If this repeats, scan or export it again.` }
}
