// Where a blob lives, the same in a folder and in a bucket. Stored data depends on it for good.
//
// Names hold only lower-case ASCII, so a disk that folds case or accents cannot merge two keys.
// A dot is always ours: it ends each name with its kind. Thus `a` and `a/b` can both exist, no name
// is `..`, and walking the folders in order visits the paths in order, as a bucket lists them.
import { createHash } from 'node:crypto'

const BLOB = '.blob'
const SLASH = '.d/'
const CONTINUED = '.more/'
// Disks, and the S3 servers built on them, take names of up to 255 bytes.
const LONGEST_NAME = 200

/** A byte takes up to three characters of a path, and S3 takes paths of up to 1024. */
export const LONGEST_KEY_BYTES = 255

/** The hash tells tenants apart; the start of the name is for whoever looks at the store. */
export function tenantFolder(tenant: string): string {
  const hint = tenant.slice(0, 24).replace(/[^A-Za-z0-9]/g, '-')
  return `t-${hint.toLowerCase()}-${createHash('sha256').update(tenant).digest('hex')}/`
}

/** How the paths of the keys that begin with `prefix`, and no others, begin. */
export function pathPrefix(prefix: string): string {
  let folders = ''
  let name = ''
  for (const byte of Buffer.from(prefix)) {
    const character = String.fromCharCode(byte)
    if (character === '/') name += SLASH
    else name += /[a-z0-9-]/.test(character) ? character : `_${byte.toString(16).padStart(2, '0')}`
    if (character !== '/' && name.length < LONGEST_NAME) continue
    folders += character === '/' ? name : name + CONTINUED
    name = ''
  }
  return folders + name
}

export function pathOf(key: string): string {
  return pathPrefix(key) + BLOB
}

/** Undefined for a file that is not a blob, such as one that a file manager left. */
export function keyOf(path: string): string | undefined {
  const bytes = path
    .slice(0, -BLOB.length)
    .replaceAll(CONTINUED, '')
    .replaceAll(SLASH, '/')
    .replace(/_([0-9a-f]{2})/g, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)))
  const key = Buffer.from(bytes, 'latin1').toString()
  return key !== '' && pathOf(key) === path ? key : undefined
}
