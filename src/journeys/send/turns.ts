import { DEFAULT_CONNECTIONS } from '../../connectors/smtp-url.ts'
import type { MessageStep } from '../model/index.ts'
import type { Situation } from '../run/situation.ts'
import { chooseChannel } from '../store/channels.ts'

const REQUESTS_AT_ONCE = 25
/** The longest that a message keeps a worker's slot while it waits. */
const PATIENCE_MS = 3000
/** A provider that answers within this is given more, so that it is not idle during our commits. */
const BRISK_MS = 500
/** A run that is paused or cancelled after taking its turn never comes to use it. */
const UNUSED_MS = 10_000
const LEAST_DELAY_MS = 5000
const MOST_DELAY_MS = 300_000

interface Line {
  name: string
  size: number
  extra: number
  taken: number
  waiting: Set<() => void>
  movedAt: number
  lastTookMs: number
}

/** When a message that got no turn asks again: less often, the longer that it has been held up. */
export function nextTryMs(lateMs: number): number {
  const delayMs = Math.min(Math.max(lateMs / 4, LEAST_DELAY_MS), MOST_DELAY_MS)
  return Math.round(delayMs * (0.5 + Math.random() / 2))
}

/**
 * This process's line for each channel of each tenant. A message takes its turn before its attempt
 * is recorded, so a crash puts in doubt only those at the provider's door, and a provider that has
 * stopped answering holds no more of the worker's slots than it has turns.
 */
export class Turns {
  readonly #defaultConnections: number
  readonly #lines = new Map<string, Line>()
  /** By enrollment, which sends one message at a time. */
  readonly #held = new Map<string, { line: Line; unused: NodeJS.Timeout }>()

  constructor(defaultConnections = DEFAULT_CONNECTIONS) {
    this.#defaultConnections = defaultConnections
  }

  /** False if the provider is too busy. */
  async take(situation: Situation, step: MessageStep): Promise<boolean> {
    const { id } = situation
    if (this.#held.has(id)) return true
    const line = this.#lineOf(situation, step)
    if (line.taken < line.size + line.extra) {
      line.taken++
      line.movedAt = performance.now()
    } else if (!(await wait(line))) return false
    this.giveBack(id)
    this.#held.set(id, { line, unused: setTimeout(() => this.giveBack(id), UNUSED_MS).unref() })
    return true
  }

  /** Sends in the enrollment's turn, and learns from it how fast the provider is. */
  async use<Result>(enrollment: string, send: () => Promise<Result>): Promise<Result> {
    const turn = this.#held.get(enrollment)
    if (!turn) return send()
    const { line, unused } = turn
    clearTimeout(unused)
    const began = performance.now()
    try {
      return await send()
    } finally {
      line.lastTookMs = performance.now() - began
      if (line.lastTookMs > BRISK_MS) line.extra = Math.max(0, line.extra - 1)
      else if (line.waiting.size > 0) line.extra++
    }
  }

  giveBack(enrollment: string): void {
    const turn = this.#held.get(enrollment)
    if (!turn) return
    const { line, unused } = turn
    clearTimeout(unused)
    this.#held.delete(enrollment)
    line.taken--
    line.movedAt = performance.now()
    for (const admit of line.waiting) {
      if (line.taken >= line.size + line.extra) break
      admit()
    }
    if (line.taken === 0) this.#lines.delete(line.name)
  }

  #lineOf({ tenant, channels, property }: Situation, step: MessageStep): Line {
    const channel = chooseChannel(channels, step, property)
    const name = `${channel?.id ?? ''} ${tenant}`
    const line = this.#lines.get(name) ?? {
      ...{ name, size: this.#defaultConnections, extra: 0, taken: 0 },
      ...{ waiting: new Set(), movedAt: 0, lastTookMs: 0 },
    }
    if (channel?.type === 'smtp') line.size = channel.maxConnections ?? DEFAULT_CONNECTIONS
    else if (channel) line.size = REQUESTS_AT_ONCE
    this.#lines.set(name, line)
    return line
  }
}

async function wait(line: Line): Promise<boolean> {
  if (Math.max(line.lastTookMs, performance.now() - line.movedAt) > PATIENCE_MS) return false
  return new Promise((resolve) => {
    const leave = (hasTurn: boolean): void => {
      clearTimeout(timer)
      line.waiting.delete(admit)
      if (hasTurn) line.taken++
      resolve(hasTurn)
    }
    const admit = (): void => leave(true)
    const timer = setTimeout(leave, PATIENCE_MS, false)
    line.waiting.add(admit)
  })
}
