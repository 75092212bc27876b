import { rest } from '../../core/rest.ts'
import { engineClosed } from '../../store/database.ts'
import { Problem } from '../http/problem.ts'
import { loggable } from '../log.ts'
import { type Host, perHost } from '../module.ts'
import { Inbox, MOST_TAKEN, type News } from './inbox.ts'
import { type Frame, frameOf, Stream, type Viewer } from './stream.ts'

export const CHANGE = 'change'

const MOST_STREAMS = 1000
const MOST_OF_A_TENANT = 100
const POLL_MS = 250
const CHANGE_EVERY_MS = 1000
const RENEW_MS = 10_000

interface Audience {
  streams: Set<Stream>
  /** What has changed since the last `change` event. */
  topics: Set<string>
  changedAt: number
}

export const hubOf = perHost((host) => new Hub(host))

/** A process's event streams, and the one poller that feeds them. A stream ends rather than skip. */
class Hub {
  readonly #host: Host
  readonly #audiences = new Map<string, Audience>()
  #inbox: Inbox
  #polling: Promise<void> | undefined
  #renewedAt = 0
  /** A tenant's first stream must not register while its last one is being unregistered. */
  #turn: Promise<unknown> = Promise.resolve()

  constructor(host: Host) {
    this.#host = host
    this.#inbox = new Inbox(host.database)
  }

  open(viewer: Viewer): Promise<Stream> {
    return this.#inTurn(async () => {
      if (this.#host.closing.aborted) throw engineClosed()
      const audience = this.#audiences.get(viewer.tenant)
      if ((audience?.streams.size ?? 0) >= MOST_OF_A_TENANT || this.#all().length >= MOST_STREAMS) {
        throw new Problem('too_many', 'Too many event streams are open. Close one, or subscribe.')
      }
      await this.#inbox.listen(viewer.tenant, viewer.types)
      const stream = new Stream(viewer)
      const joined = audience ?? { streams: new Set(), topics: new Set(), changedAt: -Infinity }
      joined.streams.add(stream)
      this.#audiences.set(viewer.tenant, joined)
      this.#polling ??= this.#poll()
      return stream
    })
  }

  /** After the host has begun to close. */
  async close(): Promise<void> {
    await this.#turn
    await this.#polling
  }

  async #poll(): Promise<void> {
    const { closing, log } = this.#host
    for (let restMs = POLL_MS; this.#audiences.size > 0; ) {
      await rest(restMs, closing)
      await this.#inTurn(async () => {
        try {
          if (closing.aborted) for (const stream of this.#all()) stream.end()
          else restMs = (await this.#pass()) === MOST_TAKEN ? 0 : POLL_MS
          await this.#dropEnded()
        } catch (error) {
          if (!closing.aborted) log.warn({ error: loggable(error) }, 'event streams ended')
          for (const stream of this.#all()) stream.end()
          this.#audiences.clear()
          this.#inbox = new Inbox(this.#host.database)
        }
      })
    }
    this.#polling = undefined
  }

  async #pass(): Promise<number> {
    if (performance.now() - this.#renewedAt >= RENEW_MS) {
      const unbroken = new Set(await this.#inbox.renew())
      this.#renewedAt = performance.now()
      for (const stream of this.#all()) if (!unbroken.has(stream.viewer.tenant)) stream.end()
    }
    const taken = await this.#inbox.take()
    // Asked after the news was read, so that none from after a revocation gets out.
    const allowed = new Map<string, boolean>()
    for (const [tenant, audience] of this.#audiences) {
      const news = taken.filter((one) => one.tenant === tenant)
      const frames = framesOf(audience, news)
      for (const stream of audience.streams) {
        const { types, credential, stillAllowed } = stream.viewer
        const wanted = frames.filter(({ type }) => types.includes(type))
        if (stream.isOver || (wanted.length === 0 && !stream.needsHeartbeat)) continue
        if (!allowed.has(credential)) allowed.set(credential, await stillAllowed())
        if (allowed.get(credential)) stream.write(wanted)
        else stream.end()
      }
    }
    return taken.length
  }

  async #dropEnded(): Promise<void> {
    const deserted: string[] = []
    for (const [tenant, { streams }] of this.#audiences) {
      for (const stream of streams) if (stream.isOver) streams.delete(stream)
      if (streams.size === 0) deserted.push(tenant)
    }
    if (deserted.length === 0) return
    await this.#inbox.leave(deserted)
    for (const tenant of deserted) this.#audiences.delete(tenant)
    // What was left unread would reach a later stream as if it were new.
    if (this.#audiences.size === 0) this.#inbox = new Inbox(this.#host.database)
  }

  #all(): Stream[] {
    return [...this.#audiences.values()].flatMap(({ streams }) => [...streams])
  }

  #inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#turn.then(work)
    this.#turn = result.catch(() => {})
    return result
  }
}

function framesOf(audience: Audience, news: readonly News[]): Frame[] {
  const frames = news.flatMap(({ event }) => (event ? [frameOf(event.type, event)] : []))
  for (const { topic } of news) if (topic) audience.topics.add(topic)
  if (audience.topics.size > 0 && performance.now() - audience.changedAt >= CHANGE_EVERY_MS) {
    frames.push(frameOf(CHANGE, { topics: [...audience.topics].sort() }))
    audience.topics.clear()
    audience.changedAt = performance.now()
  }
  return frames
}
