import { createRequire } from 'node:module'
import { Worker } from 'node:worker_threads'
import pg from 'pg'
import { CertezaError } from '../../core/errors.ts'
import {
  type Fault,
  type Launch,
  NO_ROWS,
  type Reply,
  type Request,
  type Table,
} from './messages.ts'

interface Pending {
  resolve(table: Table): void
  reject(error: Error): void
}

// Handed from thread to thread: it halves the work of each further start in a test suite.
let compiled: object | undefined

/** The application's end of the database thread, which answers requests in the order sent. */
export class Link {
  readonly started: Promise<unknown>
  /** Resolves once the thread is gone, and its lock with it, to what any later call is told. */
  readonly ended: Promise<CertezaError>
  readonly #worker: Worker
  readonly #name: string
  readonly #pending: Pending[] = []
  #end: CertezaError | undefined

  constructor(folder: string | undefined) {
    this.#name = `The embedded database in ${folder ?? 'memory'}`
    this.#worker = new Worker(createRequire(import.meta.url).resolve('#embedded-thread'), {
      workerData: { folder, compiled } satisfies Launch,
      // The application's loaders and flags are not for this thread: --input-type would stop it.
      execArgv: [],
      env: { ...process.env, NODE_OPTIONS: '' },
      // PostgreSQL must reach its own limit on recursion, a plain error, before V8 reaches this one.
      resourceLimits: { stackSizeMb: 128 },
    })
    this.started = this.#nextReply()
    this.ended = this.#watch()
  }

  send(request: Request): Promise<Table> {
    if (this.#end) return Promise.reject(this.#end)
    this.#worker.postMessage(request)
    return this.#nextReply()
  }

  #nextReply(): Promise<Table> {
    if (this.#pending.length === 0) this.#worker.ref()
    return new Promise((resolve, reject) => this.#pending.push({ resolve, reject }))
  }

  #watch(): Promise<CertezaError> {
    let reason: CertezaError | undefined
    this.#worker.on('message', (reply: Reply) => {
      if ('table' in reply) this.#answered()?.resolve(reply.table)
      else if ('fault' in reply) this.#answered()?.reject(this.#toError(reply.fault))
      else if ('started' in reply) {
        compiled = reply.started.compiled
        this.#answered()?.resolve(NO_ROWS)
      } else {
        const { code, message } = reply.stopped
        reason ??= code ? new CertezaError(code, message) : this.#stopped(new Error(message))
      }
    })
    this.#worker.on('error', (cause) => {
      reason ??= this.#stopped(cause)
    })
    return new Promise((resolve) => {
      this.#worker.once('exit', () => {
        this.#end = reason ?? this.#stopped(new Error('its thread ended'))
        for (const { reject } of this.#pending.splice(0)) reject(this.#end)
        resolve(this.#end)
      })
    })
  }

  #answered(): Pending | undefined {
    // An idle database does not keep the process alive: all that it acknowledged is on disk.
    if (this.#pending.length === 1) this.#worker.unref()
    return this.#pending.shift()
  }

  #toError(fault: Fault): Error {
    const cause = Object.assign(new pg.DatabaseError(fault.message, 0, 'error'), fault)
    if (!fault.code?.startsWith('53')) return cause
    const message = `${this.#name} has no room: ${fault.message}. Free some disk space or memory.`
    return new CertezaError('database_unavailable', message, { cause })
  }

  #stopped(cause: Error): CertezaError {
    const message =
      `${this.#name} has stopped: ${cause.message}. Check that the disk has room: a running ` +
      'engine then opens it again. If its files are damaged, restore the folder from a backup.'
    return new CertezaError('database_unavailable', message, { cause })
  }
}
