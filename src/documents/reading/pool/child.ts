import type { ChildProcess } from 'node:child_process'
import type { Socket } from 'node:net'
import { CertezaError } from '../../../core/errors.ts'
import { DocumentFault } from '../../model/faults.ts'
import type { Caps } from '../caps.ts'
import { ALARM_FD, type FromChild, type Outcome, type Task, type ToChild } from '../protocol.ts'
import { killGroup, launch } from './launch.ts'
import type { Spool } from './spool.ts'

export interface Job {
  task: Task
  spool: Spool
  signal: AbortSignal | undefined
}

interface Running {
  spool: Spool
  resolve(outcome: Outcome): void
  reject(error: unknown): void
}

/** OCRed pages, after which its libraries have all the memory that they need. */
const WARM_PAGES = 5

/** One process, which does one job at a time. */
export class Child {
  /** It has gone, and its memory with it. */
  readonly ended: Promise<void>
  usable = true

  lastFile: string | undefined
  readonly #caps: Caps
  readonly #process: ChildProcess
  #running: Running | undefined
  #gone = false
  #ocrPages = 0
  #warmBytes = Number.POSITIVE_INFINITY

  constructor(caps: Caps) {
    this.#caps = caps
    const child = launch(caps.memoryBytes)
    this.#process = child
    child.on('message', (message: FromChild) => this.#receive(message))
    child.on('error', (error: NodeJS.ErrnoException) => this.kill(died(error.code)))
    child.on('exit', () => {
      // Whoever killed it may have left its `tesseract`.
      this.kill()
      this.#gone = true
    })
    this.#alarm?.on('data', () => this.kill(outOfMemory(caps))).on('error', () => {})
    this.ended = new Promise((resolve) => {
      child.on('close', (code, signal) => {
        this.kill(died(signal ?? `exit code ${code}`))
        resolve()
      })
    })
  }

  async run({ task, spool, signal }: Job): Promise<unknown> {
    const limitMs = task.kind === 'ocr' ? this.#caps.ocrMs : this.#caps.lightMs
    const timer = setTimeout(() => this.kill(tooSlow(limitMs)), limitMs)
    const abort = (): void => this.kill(signal?.reason)
    signal?.addEventListener('abort', abort)
    if (task.kind === 'ocr') this.#ocrPages++
    this.lastFile = spool.file.id
    this.#holdParent(true)
    try {
      const outcome = await new Promise<Outcome>((resolve, reject) => {
        this.#running = { spool, resolve, reject }
        this.#send({ is: 'job', task, file: spool.file })
      })
      if ('value' in outcome) return outcome.value
      if (outcome.fault) throw new DocumentFault(outcome.fault, outcome.message)
      // Nobody knows what state its libraries are in.
      this.kill()
      throw new Error(outcome.message)
    } finally {
      this.#running = undefined
      clearTimeout(timer)
      signal?.removeEventListener('abort', abort)
      if (this.usable) this.#holdParent(false)
    }
  }

  /** Its job fails with `reason`, or without one, as soon as it is known how it ended. */
  kill(reason?: unknown): void {
    this.usable = false
    if (reason !== undefined) this.#running?.reject(reason)
    if (this.#gone || this.#process.pid === undefined) return
    this.#holdParent(true)
    killGroup(this.#process.pid)
  }

  get hasOcr(): boolean {
    return this.#ocrPages > 0
  }

  get #alarm(): Socket | undefined {
    return this.#process.stdio?.[ALARM_FD] as Socket | undefined
  }

  #holdParent(hold: boolean): void {
    for (const handle of [this.#process, this.#process.channel, this.#alarm]) {
      handle?.[hold ? 'ref' : 'unref']()
    }
  }

  #receive(message: FromChild): void {
    if (message.is === 'done') {
      this.#running?.resolve(message.outcome)
      const { restingBytes, growthBytes } = this.#caps
      if (message.residentBytes > Math.min(restingBytes, this.#warmBytes + growthBytes)) this.kill()
      if (this.#ocrPages === WARM_PAGES) this.#warmBytes = message.residentBytes
      return
    }
    const { request, file, start, length } = message
    const spool = this.#running?.spool
    if (spool?.file.id !== file) return this.#send({ is: 'range', request })
    spool.read(start, length).then(
      (bytes) => this.#send({ is: 'range', request, bytes }),
      (error) => this.kill(died(error.code)),
    )
  }

  #send(message: ToChild): void {
    // Sending fails only when it has died, which `close` reports better.
    if (this.#process.connected) this.#process.send(message, () => {})
  }
}

const died = (how: string | undefined): Error =>
  new Error(
    `The process that was reading the file ended (${how}). ` +
      'If this repeats, check that the host has memory for every reading process.',
  )

const tooSlow = (limitMs: number): CertezaError =>
  new CertezaError(
    'timeout',
    `Reading one page took more than ${limitMs / 1000} seconds, and was stopped. ` +
      'If the host is not overloaded, scan or export the page again.',
  )

const outOfMemory = ({ memoryBytes }: Caps): DocumentFault =>
  new DocumentFault(
    'too_large',
    `Reading one page needs more than ${Math.round(memoryBytes / 2 ** 20)} MB of memory. ` +
      'Scan or export it again at 300 dpi or less.',
  )
