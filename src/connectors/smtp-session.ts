import { connect, type Socket } from 'node:net'
import { Readable } from 'node:stream'
import SMTPConnection from 'nodemailer/lib/smtp-connection'
import type { SmtpServer } from './smtp.ts'
import type { Stage } from './smtp-failure.ts'
import type { Message } from './smtp-message.ts'
import type { SmtpSettings } from './smtp-url.ts'

type Done = (error?: Error | null) => void

const CONNECT_TIMEOUT_MS = 10_000
const IDLE_MS = 20_000
const LOOPBACK = /^(::1$|(::ffff:)?127\.)/

/** One connection to a mail server, which carries one message at a time. Any failure closes it. */
export class Session {
  stage: Stage = 'opening'
  isClosed = false
  #socket: Socket | undefined
  #smtp: SMTPConnection | undefined
  #interrupt: Done | undefined
  #idleTimer: NodeJS.Timeout | undefined

  async open(
    settings: SmtpSettings,
    { guard, ca }: SmtpServer,
    abortSignal: AbortSignal,
  ): Promise<void> {
    const { host, port, secure, login, ignoreTLS, name } = settings
    // The socket is ours, since nodemailer would resolve the name where the guard cannot see it.
    const socket = connect({ host, port, noDelay: true, lookup: guard?.lookupFor(host, port) })
    this.#socket = socket.on('error', this.#fail)
    const tooSlow = (): void => this.#fail(new Error('it did not take the connection in time'))
    const timer = setTimeout(tooSlow, CONNECT_TIMEOUT_MS)
    await this.#until(abortSignal, (done) => socket.once('connect', done)).finally(() =>
      clearTimeout(timer),
    )
    // A password does not cross a network in the clear unless the URL says so.
    const needsTLS = Boolean(login) && !ignoreTLS && !LOOPBACK.test(socket.remoteAddress ?? '')
    const smtp = new SMTPConnection({
      connection: socket,
      ...{ host, port, secure, ignoreTLS, name },
      requireTLS: settings.requireTLS ?? needsTLS,
      tls: { ca },
      socketCloseTimeout: 0,
    })
    this.#smtp = smtp.on('error', this.#fail).on('end', () => {
      // nodemailer ends the connection first, and only then gives the reply that made it do so.
      queueMicrotask(() => this.#fail(new Error('it closed the connection')))
    })
    await this.#until(abortSignal, (done) => smtp.connect(done))
    if (login) await this.#until(abortSignal, (done) => smtp.login({ ...login }, done))
  }

  /** No error tells a drop before the message from a drop after it. Whether it was read does. */
  send({ from, to, bytes }: Message, abortSignal: AbortSignal): Promise<void> {
    clearTimeout(this.#idleTimer)
    this.#socket?.ref()
    this.stage = 'envelope'
    const lazy: Readable = new Readable({
      read: () => {
        if (this.isClosed) return
        this.stage = 'message'
        lazy.push(bytes)
        lazy.push(null)
      },
    })
    return this.#until(abortSignal, (done) => this.#smtp?.send({ from, to }, lazy, done))
  }

  /** Waits for another message for a while, without keeping the process alive. */
  rest(onRetired: () => void): void {
    this.#socket?.unref()
    this.#idleTimer = setTimeout(() => {
      this.#smtp?.quit()
      this.#close()
      onRetired()
    }, IDLE_MS).unref()
  }

  #until(abortSignal: AbortSignal, begin: (done: Done) => void): Promise<void> {
    return new Promise((resolve, reject) => {
      const onAbort = (): void => done(new Error('the attempt ran out of time or was stopped'))
      const done: Done = (error) => {
        if (this.#interrupt !== done) return
        this.#interrupt = undefined
        abortSignal.removeEventListener('abort', onAbort)
        if (!error) return resolve()
        this.#close()
        reject(error)
      }
      this.#interrupt = done
      if (abortSignal.aborted) return onAbort()
      if (this.isClosed) return done(new Error('it closed the connection'))
      abortSignal.addEventListener('abort', onAbort)
      begin(done)
    })
  }

  readonly #fail = (error: Error): void => {
    this.#interrupt?.(error)
    this.#close()
  }

  #close(): void {
    if (this.isClosed) return
    this.isClosed = true
    this.#smtp?.close()
    this.#socket?.destroy()
  }
}
