import { randomUUID } from 'node:crypto'
import { createReadStream } from 'node:fs'
import { access, constants, stat } from 'node:fs/promises'
import { basename } from 'node:path'
import { Readable } from 'node:stream'
import { LARGEST_UPLOAD } from '../../server/http/body.ts'
import type { Call } from '../api/client.ts'

/** A fault of one file, which says nothing of the others. */
export class BadFile extends Error {}

const CAUSES: Record<string, string> = {
  ENOENT: 'does not exist',
  EACCES: 'may not be read by this user',
}

/** Files as a form that is read from disk as it is sent. `onSent` hears the share that has gone. */
export async function formOf(
  paths: readonly string[],
  onSent: (share: number) => void,
): Promise<NonNullable<Call['upload']>> {
  let total = 0
  for (const path of paths) total += await sizeOf(path)
  if (total > LARGEST_UPLOAD) {
    throw new BadFile(`It is over the limit of ${LARGEST_UPLOAD / 2 ** 20} MiB. Send it in parts.`)
  }
  const boundary = randomUUID()
  async function* chunks(): AsyncGenerator<Buffer> {
    let sent = 0
    for (const path of paths) {
      const name = basename(path)
        .replaceAll('"', '%22')
        .replace(/[\p{Cc}\\]/gu, '')
      yield Buffer.from(
        `--${boundary}\r\nContent-Disposition: form-data; name="file"; filename="${name}"\r\n` +
          'Content-Type: application/octet-stream\r\n\r\n',
      )
      for await (const chunk of createReadStream(path)) {
        yield chunk
        sent += chunk.length
        onSent(Math.min(sent / total, 1))
      }
      yield Buffer.from('\r\n')
    }
    yield Buffer.from(`--${boundary}--\r\n`)
  }
  return {
    type: `multipart/form-data; boundary=${boundary}`,
    open: () => Readable.from(chunks(), { objectMode: false }),
  }
}

async function sizeOf(path: string): Promise<number> {
  const stats = await access(path, constants.R_OK)
    .then(() => stat(path))
    .catch(({ code }: NodeJS.ErrnoException) => {
      throw new BadFile(`The file ${path} ${CAUSES[String(code)] ?? `cannot be read (${code})`}.`)
    })
  if (stats.isFile()) return stats.size
  throw new BadFile(
    stats.isDirectory()
      ? `${path} is a folder. Name the files in it.`
      : `${path} is not a regular file. Save it as one first.`,
  )
}
