import { randomUUID } from 'node:crypto'
import { createWriteStream } from 'node:fs'
import { open, rename, rm, stat } from 'node:fs/promises'
import { dirname, resolve } from 'node:path'
import { addAbortSignal, type Readable, type Writable } from 'node:stream'
import { finished } from 'node:stream/promises'
import { CertezaError } from '../core/errors.ts'
import { syncFolders } from '../store/blobs/disk.ts'

const FAULTS: Record<string, string> = {
  ENOENT: 'it, or its folder, does not exist. Check the path',
  EEXIST: 'it already exists. Give another name, or add --force to replace it',
  EISDIR: 'it is a folder. Give the name of a file',
  EACCES: 'this user has no permission. Check its owner and mode',
  ENOSPC: 'the disk is full. Free some space',
}

/** A file, or stdin for `-`. */
export async function openInput(file: string, signal?: AbortSignal): Promise<Readable> {
  let input: Readable = process.stdin
  if (file !== '-') {
    const handle = await open(file).catch((error) => {
      throw fileFault('read', file, error)
    })
    input = handle.createReadStream()
    if ((await handle.stat()).isDirectory()) {
      input.destroy()
      throw fileFault('read', file, { code: 'EISDIR' })
    }
  }
  return signal ? addAbortSignal(signal, input) : input
}

/** A new file that only its owner can read, or stdout for `-`. A failure leaves no part of it. */
export async function withOutput<Result>(
  file: string,
  { force }: { force?: boolean },
  write: (output: Writable) => Promise<Result>,
): Promise<Result> {
  if (file === '-') {
    if (!process.stdout.isTTY) return write(process.stdout)
    throw new CertezaError('invalid_option', 'The output is binary. Give a file, or redirect it.')
  }
  const existing = await stat(file).catch(() => undefined)
  if (existing && !existing.isFile()) {
    throw fileFault('write', file, {
      message: 'it is not a plain file. Give the name of one, or -',
    })
  }
  // What is replaced stays whole until its successor is.
  const draft = force ? `${file}.${randomUUID()}.partial` : file
  const fd = await open(draft, 'wx', 0o600).catch((error) => {
    throw fileFault('write', file, error)
  })
  const output = createWriteStream(draft, { fd, flush: true })
  try {
    const result = await write(output)
    await finished(output)
    if (force) await rename(draft, file)
    await syncFolders(dirname(resolve(file)))
    return result
  } catch (error) {
    output.destroy()
    await rm(draft, { force: true })
    throw Object(error).syscall ? fileFault('write', file, Object(error)) : error
  }
}

function fileFault(
  verb: string,
  file: string,
  { code = '', message }: { code?: string; message?: string },
): CertezaError {
  return new CertezaError('invalid_option', `Cannot ${verb} ${file}: ${FAULTS[code] ?? message}.`)
}
