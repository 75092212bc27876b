import { fork } from 'node:child_process'
import { once } from 'node:events'
import { openSync } from 'node:fs'
import { join } from 'node:path'
import { ADMIN_KEY, LEASE_MS, trueMs } from '../terms.js'

/** One `certeza serve` (given a `port`) or `certeza worker`, and each process that replaces it. */
export class Host {
  /** When each freeze ended. */
  thaws = []
  /** How it ended, each time that nobody had killed it. */
  deaths = []
  /** A fault has it. */
  taken = false
  ready = false
  #child
  #closed = false
  #settings

  constructor(name, { line, port, ...settings }) {
    Object.assign(this, { name, line, port })
    this.#settings = settings
  }

  /** A process that starts during an outage exits, as documented, and so is started again. */
  async start() {
    for (let tries = 0; tries < 20 && !this.#closed; tries++) {
      const child = this.#spawn()
      this.#child = child
      const exited = once(child, 'exit')
      this.ready = await Promise.race([
        once(child.stdout, 'data').then(() => true),
        exited.then(() => false),
      ])
      if (!this.ready) continue
      return void exited.then(([code, signal]) => {
        if (this.#child === child) this.deaths.push(signal ?? `code ${code}`)
      })
    }
    throw new Error(`${this.name} did not start. Run again with --keep, and read its log.`)
  }

  /** Its readers of documents die with it. */
  async kill() {
    const child = this.#child
    this.#child = undefined
    this.ready = false
    if (child?.exitCode !== null || child.signalCode !== null) return
    process.kill(-child.pid, 'SIGKILL')
    await once(child, 'exit')
  }

  close() {
    this.#closed = true
    return this.kill()
  }

  freeze() {
    this.#child.kill('SIGSTOP')
  }

  /** Resolves once it has frozen itself, about to write a request that begins so. */
  freezeBefore(requestLine) {
    this.#child.send({ freezeBefore: requestLine })
    return once(this.#child, 'message')
  }

  thaw() {
    this.thaws.push(trueMs())
    this.#child.kill('SIGCONT')
  }

  skew(skewMs) {
    this.#child.send({ skewMs })
  }

  #spawn() {
    const { folder, env } = this.#settings
    const role = this.port
      ? ['serve', '--no-worker', '--port', `${this.port}`]
      : ['worker', '--lease', `${LEASE_MS}ms`]
    const stores = ['--database', this.line.url, '--blobs', join(folder, 'blobs')]
    this.#settings.log ??= openSync(join(folder, `${this.name}.log`), 'a')
    const flags = ['--workflows', join(folder, 'chaos/app/workflows.js'), '--log-level', 'warn']
    return fork(join(folder, 'dist/cli/main.js'), [...role, ...stores, ...flags], {
      detached: true,
      execArgv: [],
      stdio: ['ignore', 'pipe', this.#settings.log, 'ipc'],
      env: {
        ...{ PATH: process.env.PATH, TMPDIR: folder, CHAOS_NAME: this.name, ...env },
        ...{ CERTEZA_ADMIN_KEY: ADMIN_KEY, CERTEZA_OCR_PROCESSES: '1' },
        CERTEZA_ALLOW_HOSTS: '127.0.0.1',
      },
    })
  }
}
