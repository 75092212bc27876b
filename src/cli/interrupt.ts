import { constants } from 'node:os'

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const
const LONGEST_CLEAN_UP_MS = 60_000
// Under npm one Ctrl-C arrives twice: from the terminal, and passed on by npm.
const SAME_KEYPRESS_MS = 1000

/** Aborts `work` on a signal or a closed pipe, and lets it clean up. Another Ctrl-C ends it at once. */
export async function interruptibly(work: (signal: AbortSignal) => Promise<void>): Promise<void> {
  const controller = new AbortController()
  let stoppedAt = Number.POSITIVE_INFINITY

  function stop(name: keyof typeof constants.signals): void {
    if (name === 'SIGINT' && performance.now() > stoppedAt + SAME_KEYPRESS_MS) process.exit()
    if (controller.signal.aborted) return
    stoppedAt = performance.now()
    process.exitCode = 128 + (constants.signals[name] ?? 0)
    controller.abort()
    if (name !== 'SIGPIPE') console.error('\nStopping and cleaning up.')
    setTimeout(() => process.exit(), LONGEST_CLEAN_UP_MS).unref()
  }

  for (const name of SIGNALS) process.on(name, stop)
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => stop('SIGPIPE'))
  try {
    await work(controller.signal)
  } catch (error) {
    const wasTheAbort = controller.signal.aborted && Object(error).name === 'AbortError'
    if (!wasTheAbort) throw error
  }
}
