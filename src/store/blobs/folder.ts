import { open, readdir, rename, rm, rmdir, stat, unlink } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import type { Readable } from 'node:stream'
import type { CertezaError } from '../../core/errors.ts'
import { isId, newId } from '../../core/ids.ts'
import { type Backend, type Draft, type Entry, errorCode } from './backend.ts'
import { diskFault, makeFolder, syncFolders, unlessMissing } from './disk.ts'

// Other processes may be writing here, so only age shows that a draft's writer died.
const ABANDONED_MS = 60 * 60 * 1000
const MOST_MOVES = 50
// A delete may take a folder away while it is still empty. If that is a parent which Node's
// recursive mkdir has just seen, it says ENOTDIR.
const FOLDER_GONE = ['ENOENT', 'ENOTDIR']

export class FolderBackend implements Backend {
  readonly #root: string
  readonly #drafts: string
  #sweptAt = 0

  constructor(root: string) {
    this.#root = root
    this.#drafts = join(root, 'drafts')
  }

  async draft(): Promise<Draft> {
    const made = await makeFolder(this.#drafts)
    if (made) await syncFolders(this.#root, dirname(made))
    await this.#sweep()
    const file = join(this.#drafts, newId())
    const handle = await open(file, 'wx', 0o600)
    return {
      append: (chunk) => handle.appendFile(chunk),
      commit: async (path) => {
        await handle.sync()
        await handle.close()
        await this.#move(file, join(this.#root, path))
      },
      release: () => handle.close().finally(() => rm(file, { force: true })),
    }
  }

  async read(path: string): Promise<Readable | undefined> {
    return (await unlessMissing(open(join(this.#root, path))))?.createReadStream()
  }

  async has(path: string): Promise<boolean> {
    return (await unlessMissing(stat(join(this.#root, path)))) !== undefined
  }

  async delete(path: string): Promise<void> {
    const file = join(this.#root, path)
    await unlessMissing(unlink(file))
    // Empty folders go too: their names are parts of keys, which an erasure should not leave.
    let folder = dirname(file)
    while (folder !== this.#root && (await removeIfEmpty(folder))) folder = dirname(folder)
    await syncFolders(folder)
  }

  async *list(prefix: string, after: string): AsyncIterable<Entry> {
    const folder = prefix.slice(0, prefix.lastIndexOf('/') + 1)
    const found = await unlessMissing(readdir(join(this.#root, folder), { withFileTypes: true }))
    const paths = (found ?? [])
      .map((entry) => folder + entry.name + (entry.isDirectory() ? '/' : ''))
      .filter((path) => path.startsWith(prefix))
      .sort()
    for (const path of paths) {
      if (path.endsWith('/')) {
        if (path > after || after.startsWith(path)) yield* this.list(path, after)
      } else if (path > after) {
        const stats = await unlessMissing(stat(join(this.#root, path)))
        if (stats) yield { path, size: stats.size }
      }
    }
  }

  explain(error: unknown): CertezaError {
    return diskFault(`The blob folder ${this.#root}`, error)
  }

  async close(): Promise<void> {}

  async #move(draft: string, file: string): Promise<void> {
    for (let moves = 1; ; moves++) {
      try {
        await makeFolder(dirname(file))
        await rename(draft, file)
        break
      } catch (error) {
        if (!FOLDER_GONE.includes(errorCode(error)) || moves === MOST_MOVES) throw error
      }
    }
    // All of them, since another put may have made one and not synced it yet.
    await syncFolders(dirname(file), this.#root)
  }

  async #sweep(): Promise<void> {
    const longAgo = Date.now() - ABANDONED_MS
    if (this.#sweptAt > longAgo) return
    this.#sweptAt = Date.now()
    for (const name of (await readdir(this.#drafts)).filter(isId)) {
      const file = join(this.#drafts, name)
      const stats = await unlessMissing(stat(file))
      if (stats && stats.mtimeMs < longAgo) await rm(file, { force: true })
    }
  }
}

async function removeIfEmpty(folder: string): Promise<boolean> {
  try {
    await unlessMissing(rmdir(folder))
    return true
  } catch (error) {
    if (['ENOTEMPTY', 'EEXIST'].includes(errorCode(error))) return false
    throw error
  }
}
