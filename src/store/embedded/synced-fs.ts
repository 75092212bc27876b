import fs from 'node:fs'
import type { PGlite, postgresMod } from '@electric-sql/pglite'
import { NodeFS } from '@electric-sql/pglite/nodefs'

type Module = postgresMod.PostgresMod

/** The parts of Emscripten's NODEFS that the hook needs. They are why PGlite's version is pinned. */
interface HostFiles {
  stream_ops: { fsync?(stream: { nfd: number }): number }
  tryFSOperation(operation: () => void): void
}

/** PGlite's own file system answers fsync with success and does nothing. */
export class SyncedFS extends NodeFS {
  override async init(pglite: PGlite, options: Partial<Module>): ReturnType<NodeFS['init']> {
    return super.init(pglite, { ...options, preRun: [...(options.preRun ?? []), addFsync] })
  }
}

export function syncPath(path: string): void {
  const descriptor = fs.openSync(path, fs.statSync(path).isDirectory() ? 'r' : 'r+')
  try {
    sync(descriptor)
  } finally {
    fs.closeSync(descriptor)
  }
}

function addFsync(module: Module): void {
  const files = module.NODEFS as unknown as HostFiles
  files.stream_ops.fsync = ({ nfd }) => {
    // A failure reaches PostgreSQL as an errno, and it stops rather than acknowledge the commit.
    files.tryFSOperation(() => sync(nfd))
    return 0
  }
}

function sync(descriptor: number): void {
  // Windows cannot sync a directory.
  if (process.platform === 'win32' && fs.fstatSync(descriptor).isDirectory()) return
  fs.fsyncSync(descriptor)
}
