import { constants } from 'node:os'

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const
const LONGEST_CLEAN_UP_MS = 60_000
// Under npm one Ctrl-C arrives twice: from the terminal, and passed on by npm.
const SAME_KEYPRESS_MS = 1000

type SignalName = keyof typeof constants.signals

/** Hears of each request to stop. Another Ctrl-C ends the process at once. */
export function onStopSignal(stop: (name: SignalName) => void): void {
  let firstAt: number | undefined
  for (const name of SIGNALS) {
    process.on(name, () => {
      firstAt ??= performance.now()
      if (name === 'SIGINT' && performance.now() > firstAt + SAME_KEYPRESS_MS) {
        process.exit(process.exitCode ?? exitCodeOf(name))
      }
      stop(name)
    })
  }
}

function exitCodeOf(name: SignalName): number {
  return 128 + (constants.signals[name] ?? 0)
}

/** Aborts `work` on a signal or a closed pipe, and lets it clean up. */
export async function interruptibly(work: (signal: AbortSignal) => Promise<void>): Promise<void> {
  const controller = new AbortController()

  function stop(name: SignalName): void {
    if (controller.signal.aborted) return
    process.exitCode = exitCodeOf(name)
    controller.abort()
    if (name !== 'SIGPIPE') console.error('\nStopping and cleaning up.')
    setTimeout(() => process.exit(), LONGEST_CLEAN_UP_MS).unref()
  }

  onStopSignal(stop)
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => stop('SIGPIPE'))
  try {
    await work(controller.signal)
  } catch (error) {
    const wasTheAbort = controller.signal.aborted && Object(error).name === 'AbortError'
    if (!wasTheAbort) throw error
  }
}
