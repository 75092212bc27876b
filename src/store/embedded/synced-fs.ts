import fs from 'node:fs'
import type { PGlite, postgresMod } from '@electric-sql/pglite'
import { NodeFS } from '@electric-sql/pglite/nodefs'

type Module = postgresMod.PostgresMod

/** The parts of Emscripten's NODEFS that the hook needs. They are why PGlite's version is pinned. */
interface HostFiles {
  stream_ops: { fsync?(stream: { nfd: number; node: { mode: number } }): number }
  tryFSOperation(operation: () => void): void
}

/** PGlite's own file system answers fsync with success and does nothing. */
export class SyncedFS extends NodeFS {
  override async init(pglite: PGlite, options: Partial<Module>): ReturnType<NodeFS['init']> {
    return super.init(pglite, { ...options, preRun: [...(options.preRun ?? []), addFsync] })
  }
}

function addFsync(module: Module): void {
  const files = module.NODEFS as unknown as HostFiles
  files.stream_ops.fsync = ({ nfd }) => {
    files.tryFSOperation(() => fs.fsyncSync(nfd))
    return 0
  }
}
