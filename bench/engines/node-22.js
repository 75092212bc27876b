import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'

/** Restate's SDK needs Node 22. Under an older one, it comes from conda-forge. */
export function node22() {
  if (Number.parseInt(process.versions.node, 10) >= 22) return process.execPath
  const folder = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'certeza', 'node22')
  const node = join(folder, 'bin', 'node')
  const create = ['create', '-q', '-y', '-p', folder, '-c', 'conda-forge', 'nodejs=22']
  if (existsSync(node) || spawnSync('micromamba', create).status === 0) return node
  throw new Error('Restate needs Node 22. Run this with it, or put micromamba on the PATH.')
}
