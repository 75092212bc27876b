import { constants, openSync, readFileSync, writeFileSync } from 'node:fs'
import { hostname } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { CertezaError } from '../../core/errors.ts'

// Long enough for a killed holder to be cleared away, or for a new one to write its name.
const TRIES = 10
const PAUSE_MS = 50

/**
 * Locks `file` until this thread ends, when Node closes its descriptors. The kernel holds the lock,
 * so a frozen holder keeps it and a dead one loses it, with no clock or process id to be wrong about.
 */
export async function lock(folder: string, file: string): Promise<void> {
  const { tryLock } = await import('fs-native-extensions').catch(() => {
    throw new CertezaError(
      'database_unavailable',
      `The embedded database cannot lock ${folder}: fs-native-extensions has no build for this ` +
        'system. Use macOS, Windows or a Linux with glibc (in Docker, node:slim rather than ' +
        'node:alpine), or give a postgres:// URL.',
    )
  })
  const descriptor = openSync(file, constants.O_RDWR | constants.O_CREAT, 0o600)
  for (let tries = 1; !tryLock(descriptor); tries++) {
    if (tries === TRIES) throw locked(folder)
    await sleep(PAUSE_MS)
  }
}

/** Only for the next opener's error message, and apart since Windows bars reading a locked file. */
export function nameHolder(folder: string): void {
  writeFileSync(join(folder, 'holder'), `${thisProcess()} since ${new Date().toISOString()}\n`)
}

function thisProcess(): string {
  return `process ${process.pid} on ${hostname()}`
}

function locked(folder: string): CertezaError {
  const holder = readHolder(folder)
  const wayOut = holder.startsWith(`${thisProcess()} `)
    ? 'That is this process: share the engine that has it, or close that one first.'
    : 'Stop that process, or use another folder.'
  return new CertezaError(
    'database_locked',
    `The embedded database in ${folder} is in use by ${holder}. ${wayOut} ` +
      'To share a database between processes, give them a postgres:// URL.',
  )
}

function readHolder(folder: string): string {
  try {
    return readFileSync(join(folder, 'holder'), 'utf8').trim() || 'another process'
  } catch {
    return 'another process'
  }
}
