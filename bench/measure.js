import { fork } from 'node:child_process'
import { once } from 'node:events'
import { inFreshDatabase, server } from './database.js'

export const ROUNDS = 3
export const { url, version } = await server()

// Restate asks GitHub for its latest release at each start, and no setting stops that. On Linux,
// its case gets a network that has only loopback.
const OFFLINE = {
  execPath: 'unshare',
  execArgv: [
    '--net',
    '--map-root-user',
    'sh',
    '-c',
    'ip link set lo up && exec "$0" "$@"',
    process.execPath,
  ],
}

/** Runs one of `cases/` in a process of its own, on an empty database, and gives its figure. */
export function measure(name, settings) {
  return inFreshDatabase(url, async (database) => {
    const program = new URL('case.js', import.meta.url)
    const offline = settings.engine === 'restate' && process.platform === 'linux'
    const child = fork(
      program,
      [name, database, JSON.stringify(settings)],
      offline ? OFFLINE : { execArgv: ['--expose-gc'] },
    )
    let figure
    child.on('message', (message) => {
      figure = message
    })
    const [code] = await once(child, 'close')
    if (code !== 0) throw new Error(`The case ${name} failed.`)
    return figure
  })
}
