const MOST_UNREAD_BYTES = 2 * 2 ** 20
const HEARTBEAT_MS = 5000
const LAST_READ_MS = 2000
const UNREAD = new ByteLengthQueuingStrategy({ highWaterMark: MOST_UNREAD_BYTES })

/** One event in the format of server-sent events. JSON has no line breaks, so it is one line. */
export interface Frame {
  type: string
  bytes: Uint8Array
}

export interface Viewer {
  tenant: string
  types: readonly string[]
  /** The same for streams that stand or fall with the same key or session. */
  credential: string
  stillAllowed(): Promise<boolean>
  hangUp(): void
}

export function frameOf(type: string, json: unknown): Frame {
  return { type, bytes: Buffer.from(`event: ${type}\ndata: ${JSON.stringify(json)}\n\n`) }
}

/** One client's open response. */
export class Stream {
  readonly viewer: Viewer
  readonly body: ReadableStream<Uint8Array>
  isOver = false
  #controller!: ReadableStreamDefaultController<Uint8Array>
  #wroteAt = 0

  constructor(viewer: Viewer) {
    this.viewer = viewer
    this.body = new ReadableStream<Uint8Array>(
      {
        start: (controller) => {
          this.#controller = controller
        },
        cancel: () => {
          this.isOver = true
        },
      },
      UNREAD,
    )
    this.write([])
  }

  /** Proxies drop a silent line, and only a write shows that a client has gone. */
  get needsHeartbeat(): boolean {
    return performance.now() - this.#wroteAt >= HEARTBEAT_MS
  }

  /** With no frames, it writes a heartbeat. A client that falls too far behind is dropped. */
  write(frames: readonly Frame[]): void {
    if (this.isOver) return
    if ((this.#controller.desiredSize ?? 0) <= 0) {
      this.end()
      return
    }
    const chunks = frames.length > 0 ? frames.map(({ bytes }) => bytes) : [Buffer.from(':\n\n')]
    this.#controller.enqueue(Buffer.concat(chunks))
    this.#wroteAt = performance.now()
  }

  /** A client that does not read the rest would keep its connection, and hold up a drain. */
  end(): void {
    if (this.isOver) return
    this.isOver = true
    this.#controller.close()
    setTimeout(this.viewer.hangUp, LAST_READ_MS).unref()
  }
}
