import fs from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { threadId } from 'node:worker_threads'
import { gunzipSync, gzipSync } from 'node:zlib'
import { initialise } from './initialise.ts'
import { PGLITE_VERSION } from './installed.ts'

/** An empty database as a tar file. Making one takes seconds, so each user keeps one on disk. */
export async function emptyDatabase(): Promise<Blob> {
  try {
    // gzip's checksum turns a damaged file into a miss.
    return new Blob([gunzipSync(fs.readFileSync(cacheFile()))])
  } catch {
    const pglite = await initialise({ initDbStartParams: ['--wal-segsize=1'] })
    const tar = await pglite.dumpDataDir('none')
    await pglite.close()
    keep(await tar.arrayBuffer())
    return tar
  }
}

function keep(tar: ArrayBuffer): void {
  try {
    const file = cacheFile()
    const draft = `${file}.${process.pid}-${threadId}`
    fs.writeFileSync(draft, gzipSync(tar))
    fs.renameSync(draft, file)
  } catch {
    // With nowhere safe to keep it, the next start is only slower.
  }
}

function cacheFile(): string {
  // Windows has no user ids, and gives each user a temporary folder of their own.
  const user = process.getuid?.()
  const folder = join(tmpdir(), `certeza-cache-${user ?? 'user'}`)
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 })
  const found = fs.lstatSync(folder)
  if (user !== undefined && (!found.isDirectory() || found.uid !== user || found.mode & 0o077)) {
    throw new Error(`Someone else could have planted a database in ${folder}`)
  }
  return join(folder, `pglite-${PGLITE_VERSION}.tar.gz`)
}
