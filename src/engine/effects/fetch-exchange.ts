import { setMaxListeners } from 'node:events'
import type { Dispatcher } from 'undici'
import { toError } from '../../core/errors.ts'
import { type Incoming, type Outgoing, toResponse } from './fetch-message.ts'

/** No byte of this request was sent. `cause` says why. */
export class NeverLeft extends Error {
  override name = 'NeverLeft'
}

export interface Limits {
  abortSignal: AbortSignal
  /** Asked right before a request's first byte is written, and again right after. */
  mayLeave(): boolean
  /** How long a write that left late waits for its answer, whatever the signals say. */
  lateWaitMs?: number
}

export interface Writes {
  writesLeft: number
  writesUnanswered: number
  leftLate: boolean
}

type Controller = Dispatcher.DispatchController

const READS = new Set(['GET', 'HEAD', 'OPTIONS'])
const READ_AHEAD = new ByteLengthQueuingStrategy({ highWaterMark: 64 * 1024 })

/** One request and its answer. Error codes cannot tell whether it left; `onRequestStart` can. */
export class Exchange implements Dispatcher.DispatchHandler {
  readonly response: Promise<Response>
  isOver = false
  readonly #limits: Limits
  readonly #writes: Writes
  #resolve!: (response: Response) => void
  #reject!: (reason: unknown) => void
  #signals: AbortSignal[] = []
  #url: URL | undefined
  #method = 'GET'
  #lateTimer: NodeJS.Timeout | undefined
  /** Set once the request has left. */
  #controller: Controller | undefined
  #body: ReadableStreamDefaultController<Uint8Array> | undefined

  constructor(limits: Limits, writes: Writes) {
    this.#limits = limits
    this.#writes = writes
    this.response = new Promise((resolve, reject) => {
      this.#resolve = resolve
      this.#reject = reject
    })
  }

  begin(url: URL, callersSignal: AbortSignal | null | undefined): void {
    this.#url = url
    const { abortSignal } = this.#limits
    setMaxListeners(0, abortSignal)
    for (const signal of callersSignal ? [abortSignal, callersSignal] : [abortSignal]) {
      signal.throwIfAborted()
      signal.addEventListener('abort', this.#onAbort)
      this.#signals.push(signal)
    }
  }

  dispatch(dispatcher: Dispatcher, outgoing: Outgoing): void {
    this.#method = outgoing.method
    if (!this.isOver) dispatcher.dispatch(outgoing, this)
  }

  /** undici calls this on a ready socket, and writes in the same tick unless it is aborted here. */
  onRequestStart(controller: Controller): void {
    if (this.#controller) this.fail(new Error('the connection was reset'))
    else if (!this.isOver && !this.#limits.mayLeave()) this.fail(new Error('the attempt is over'))
    if (this.isOver) {
      controller.abort(new Error('The request was withdrawn'))
      return
    }
    this.#controller = controller
    if (READS.has(this.#method)) return
    this.#writes.writesLeft++
    this.#writes.writesUnanswered++
    process.nextTick(() => this.#noticeLateness())
  }

  /**
   * A process that froze between the check and the socket has sent a write that may have been given
   * up on, and sent again. Only its answer can show the duplicate, so it is not hung up on at once.
   */
  #noticeLateness(): void {
    if (this.isOver || this.#limits.mayLeave()) return
    this.#writes.leftLate = true
    this.#stopListening()
    const giveUp = (): void => this.fail(new Error('the attempt is over'))
    this.#lateTimer = setTimeout(giveUp, this.#limits.lateWaitMs).unref()
  }

  onResponseStart(
    controller: Controller,
    status: number,
    headers: Incoming['headers'],
    statusText = '',
  ): void {
    if (status < 200) return
    const body = new ReadableStream<Uint8Array>(
      {
        start: (stream) => {
          this.#body = stream
        },
        pull: () => controller.resume(),
        cancel: (reason) => this.#stop(reason),
      },
      READ_AHEAD,
    )
    const method = this.#method
    this.#resolve(toResponse({ url: this.#url as URL, method, status, statusText, headers, body }))
    if (!READS.has(method)) this.#writes.writesUnanswered--
  }

  onResponseData(controller: Controller, chunk: Buffer): void {
    this.#body?.enqueue(chunk)
    if ((this.#body?.desiredSize ?? 0) <= 0) controller.pause()
  }

  onResponseEnd(): void {
    this.#end()
    this.#body?.close()
  }

  onResponseError(_controller: Controller, error: Error): void {
    this.fail(error)
  }

  fail(cause: unknown): void {
    // Only the origin is named: a path or a query may hold a secret.
    const request = this.#url ? `The request to ${this.#url.origin}` : 'The request'
    const why = explain(toError(cause))
    if (!this.#controller) {
      this.#stop(new NeverLeft(`${request} never left: ${why}`, { cause }))
      return
    }
    const outcome = this.#body ? 'its answer could not be read' : 'no answer came'
    this.#stop(new TypeError(`${request} left, but ${outcome}: ${why}`, { cause }))
  }

  readonly #onAbort = (event: Event): void => {
    const { reason } = event.target as AbortSignal
    if (this.#controller) this.#stop(reason)
    else this.fail(reason)
  }

  #stop(reason: unknown): void {
    if (this.isOver) return
    this.#end()
    this.#reject(reason)
    this.#body?.error(reason)
    this.#controller?.abort(toError(reason))
  }

  #end(): void {
    this.isOver = true
    clearTimeout(this.#lateTimer)
    this.#stopListening()
  }

  #stopListening(): void {
    for (const signal of this.#signals) signal.removeEventListener('abort', this.#onAbort)
  }
}

/** A host with several addresses fails with an error for each, and no message of its own. */
function explain(error: Error): string {
  if (!(error instanceof AggregateError) || error.message) return error.message
  return error.errors.map((each) => toError(each).message).join('; ')
}
