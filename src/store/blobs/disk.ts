import { mkdir, open } from 'node:fs/promises'
import { dirname } from 'node:path'
import { CertezaError, toError } from '../../core/errors.ts'
import { errorCode } from './backend.ts'

const FULL = 'has no room. Free some space, or raise its quota'
const FORBIDDEN = 'is closed to this user. Change its owner or its permissions'
const NOT_A_FOLDER = 'is a file, or lies under one. Give a folder'

const FAULTS: Record<string, string> = {
  ENOSPC: FULL,
  EDQUOT: FULL,
  EFBIG: FULL,
  EACCES: FORBIDDEN,
  EPERM: FORBIDDEN,
  EROFS: 'is on a read-only disk. Mount it for writing, or give another folder',
  ENOTDIR: NOT_A_FOLDER,
  EEXIST: NOT_A_FOLDER,
}

export function diskFault(folder: string, error: unknown): CertezaError {
  const fault = FAULTS[errorCode(error)] ?? 'cannot be used. Check that it exists, and its disk'
  const message = `${folder} ${fault}. The system said: ${toError(error).message}`
  return new CertezaError('blobs_unavailable', message, { cause: error })
}

export async function unlessMissing<Result>(work: Promise<Result>): Promise<Result | undefined> {
  try {
    return await work
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return undefined
    throw error
  }
}

/** Returns the outermost folder that it had to make. */
export function makeFolder(folder: string): Promise<string | undefined> {
  return mkdir(folder, { recursive: true, mode: 0o700 })
}

/** A name survives a power cut only once its folder is synced, and so on up to `top`. */
export async function syncFolders(folder: string, top = folder): Promise<void> {
  // Windows refuses to sync a folder.
  if (process.platform === 'win32') return
  for (let current = folder; ; current = dirname(current)) {
    const handle = await unlessMissing(open(current, 'r'))
    await handle?.sync().finally(() => handle.close())
    if (current.length <= top.length) return
  }
}
