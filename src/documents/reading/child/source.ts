import type { FileFacts, FromChild } from '../protocol.ts'

/** The file of a job. It stays with the parent, which sends the ranges that are asked for. */
export interface Source extends FileFacts {
  read(start: number, length: number): Promise<Buffer>
}

/** No fault of the file's. */
export class RangeLost extends Error {
  override name = 'RangeLost'
}

const waiting = new Map<number, (bytes: Uint8Array | undefined) => void>()
let requests = 0

export function send(message: FromChild): void {
  process.send?.(message)
}

export function receiveRange(request: number, bytes: Uint8Array | undefined): void {
  waiting.get(request)?.(bytes)
  waiting.delete(request)
}

export function sourceOf(file: FileFacts): Source {
  return {
    ...file,
    async read(start, length) {
      const request = requests++
      const bytes = await new Promise<Uint8Array | undefined>((resolve) => {
        waiting.set(request, resolve)
        send({ is: 'range', request, file: file.id, start, length })
      })
      if (!bytes) throw new RangeLost()
      return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)
    },
  }
}
