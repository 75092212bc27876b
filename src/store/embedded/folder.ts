import fs from 'node:fs'
import { dirname, join } from 'node:path'
import { CertezaError, show } from '../../core/errors.ts'
import { initialise } from './initialise.ts'
import { canOpen, PGLITE_VERSION } from './installed.ts'
import { lock, nameHolder } from './lock.ts'
import { syncPath } from './synced-fs.ts'

const VERSION_FILE = 'PGLITE_VERSION'
const NOT_A_FOLDER = ['EEXIST', 'ENOTDIR']
const NOT_WRITABLE = ['EACCES', 'EPERM', 'EROFS', 'ENOENT', 'ENAMETOOLONG', 'ELOOP']

/** Locks `folder` for this thread and returns its data directory, which it creates the first time. */
export async function claimFolder(folder: string): Promise<string> {
  const data = join(folder, 'postgres')
  try {
    makePrivate(folder)
    await lock(folder, join(folder, 'lock'))
    if (fs.existsSync(data)) await claimData(folder, data)
    else await createData(folder, data)
  } catch (error) {
    throw explain(folder, error as NodeJS.ErrnoException)
  }
  return data
}

function makePrivate(folder: string): void {
  const first = fs.mkdirSync(folder, { recursive: true, mode: 0o700 })
  // A power cut must not lose the new folder's name, and with it all that is committed inside.
  for (let made = folder; first && made.length >= first.length; made = dirname(made)) {
    syncPath(dirname(made))
  }
  // One that holds other things, or is someone else's, keeps its mode: postgres/ has its own.
  if (fs.readdirSync(folder).length === 0 && fs.statSync(folder).uid === process.getuid?.()) {
    fs.chmodSync(folder, 0o700)
  }
}

async function createData(folder: string, data: string): Promise<void> {
  nameHolder(folder)
  const draft = `${data}.incomplete`
  fs.rmSync(draft, { recursive: true, force: true })
  fs.mkdirSync(draft, { mode: 0o700 })
  await (await initialise({ dataDir: `file://${draft}` })).close()
  fs.writeFileSync(join(draft, VERSION_FILE), `${PGLITE_VERSION}\n`)
  for (const entry of fs.readdirSync(draft, { recursive: true, encoding: 'utf8' })) {
    syncPath(join(draft, entry))
  }
  syncPath(draft)
  fs.renameSync(draft, data)
  syncPath(folder)
  await claimData(folder, data)
}

async function claimData(folder: string, data: string): Promise<void> {
  // Without PG_VERSION, PGlite would lay a new database over whatever is there.
  const missing = [VERSION_FILE, 'PG_VERSION'].find((name) => !fs.existsSync(join(data, name)))
  if (missing) {
    throw new CertezaError(
      'invalid_option',
      `${data} has no ${missing}, so it is damaged or is not Certeza's embedded database. ` +
        'It was left as it is. Restore it from a backup, or give another folder.',
    )
  }
  const writtenBy = fs.readFileSync(join(data, VERSION_FILE), 'utf8').trim()
  if (!canOpen(writtenBy)) {
    throw new CertezaError(
      'invalid_option',
      `The embedded database in ${folder} was written by PGlite ${show(writtenBy)}, which this ` +
        `release's PGlite ${PGLITE_VERSION} cannot open. It was left as it is. Open it with the ` +
        'release of Certeza that wrote it, or give another folder.',
    )
  }
  // People delete lock files. This second lock keeps the holder safe when they do.
  await lock(folder, join(data, VERSION_FILE))
  nameHolder(folder)
  fs.chmodSync(data, 0o700)
}

function explain(folder: string, error: NodeJS.ErrnoException): Error {
  const refuse = (fault: string): CertezaError =>
    new CertezaError('invalid_option', `The embedded database cannot use ${folder}: ${fault}.`)
  if (NOT_A_FOLDER.includes(error.code ?? '')) {
    return refuse('that path, or one above it, is a file. Give the path of a folder')
  }
  if (NOT_WRITABLE.includes(error.code ?? '')) {
    return refuse(
      `it is not writable (${error.message}). Give a folder that this user can write to`,
    )
  }
  return error
}
