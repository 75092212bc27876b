import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { newId } from '../../core/ids.ts'
import { errorCode } from './backend.ts'
import { makeFolder } from './disk.ts'
import { parseLocation } from './location.ts'

export interface StoreIdentity {
  /** Equal on all hosts that reach the same store, by whatever path or endpoint. */
  id: string
  /** For people. It holds no credentials. */
  name: string
  isFolder: boolean
}

/** One path is another folder on each host, so a folder is known by a mark that is left in it. */
export async function identifyStore(blobs: string | undefined): Promise<StoreIdentity> {
  if (blobs === undefined) return { id: 'none', name: 'none', isFolder: false }
  const location = parseLocation(blobs)
  if (!('folder' in location)) {
    const name = `s3://${location.bucket}/${location.prefix}`
    return { id: name, name, isFolder: false }
  }
  // A folder that cannot be used says so at each use, and does not stop the rest of the service.
  const id = await markOf(location.folder).catch(() => '')
  return { id, name: `the folder ${location.folder}`, isFolder: true }
}

async function markOf(folder: string): Promise<string> {
  const file = join(folder, 'store-id')
  await makeFolder(folder)
  await writeFile(file, newId(), { flag: 'wx', mode: 0o600 }).catch((error: unknown) => {
    if (errorCode(error) !== 'EEXIST') throw error
  })
  return readFile(file, 'utf8')
}
