import { type ChildProcess, fork } from 'node:child_process'
import { createRequire } from 'node:module'

/** What Node and `tesseract` need to start. The rest of the environment may hold secrets. */
const INHERITED = ['PATH', 'LD_LIBRARY_PATH', 'TESSDATA_PREFIX', 'TMPDIR', 'TEMP', 'SystemRoot']

const SETTINGS = {
  // Each child has one core.
  OMP_THREAD_LIMIT: '1',
  // Left to itself, glibc keeps the pages of every large buffer that has been freed.
  MALLOC_MMAP_THRESHOLD_: String(2 ** 20),
  MALLOC_ARENA_MAX: '2',
}

/** Windows has no process groups, and ends children with their parent by itself. */
const GROUPED = process.platform !== 'win32'

export function launch(memoryBytes: number): ChildProcess {
  const inherited = Object.fromEntries(INHERITED.map((name) => [name, process.env[name]]))
  const entry = createRequire(import.meta.url).resolve('#reading-child')
  return fork(entry, [String(process.pid), String(memoryBytes)], {
    env: { ...inherited, ...SETTINGS },
    // The heap's limit is above the cap, so that the watchdog, which says why, comes first.
    execArgv: ['--expose-gc', `--max-old-space-size=${Math.ceil(memoryBytes / 2 ** 19)}`],
    // The libraries' warnings quote the document. The last pipe is the watchdog's alarm.
    stdio: ['ignore', 'ignore', 'ignore', 'ipc', 'pipe'],
    serialization: 'advanced',
    // In a group of its own, it is out of reach of Ctrl-C, and its `tesseract` is killed with it.
    detached: GROUPED,
  })
}

export function killGroup(pid: number): void {
  try {
    process.kill(GROUPED ? -pid : pid, 'SIGKILL')
  } catch {
    // It has gone already.
  }
}
