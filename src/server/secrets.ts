import { createCipheriv, createDecipheriv, createHash, hkdfSync, randomBytes } from 'node:crypto'
import { CertezaError } from '../core/errors.ts'
import type { Database } from '../store/database.ts'
import { settleSetting } from './settings.ts'

const IV_BYTES = 12
const TAG_BYTES = 16

export function newSecret(prefix = ''): string {
  return prefix + randomBytes(32).toString('base64url')
}

/** Enough for what `newSecret` makes, which cannot be guessed. */
export function hashOf(secret: string): string {
  return createHash('sha256').update(secret).digest('hex')
}

/** Encrypts what must be stored and read again, such as a mail server's password. */
export class Secrets {
  readonly #keys: Map<string, Buffer>

  /** The first one seals. Any of them opens. */
  constructor(secrets: readonly string[]) {
    const derive = (secret: string, purpose: string, bytes: number): Buffer =>
      Buffer.from(hkdfSync('sha256', secret, 'certeza', purpose, bytes))
    this.#keys = new Map(
      secrets.map((secret) => [derive(secret, 'id', 4).toString('hex'), derive(secret, 'key', 32)]),
    )
  }

  /** Without a secret from outside it uses one kept in the database, which hides nothing from a dump. */
  static async open(database: Database, given: readonly string[]): Promise<Secrets> {
    return new Secrets([...given, await settleSetting(database, 'secret', newSecret())])
  }

  seal(text: string): string {
    const [[id, key]] = [...this.#keys] as [[string, Buffer]]
    const iv = randomBytes(IV_BYTES)
    const cipher = createCipheriv('aes-256-gcm', key, iv)
    const parts = [iv, cipher.update(text, 'utf8'), cipher.final(), cipher.getAuthTag()]
    return `${id}.${Buffer.concat(parts).toString('base64url')}`
  }

  unseal(sealed: string): string {
    const [id = '', content = ''] = sealed.split('.')
    const key = this.#keys.get(id)
    if (!key) {
      throw new CertezaError(
        'conflict',
        'A stored credential was encrypted with a secret that this process lacks. Give every ' +
          'process the same CERTEZA_SECRET, or save the credential again.',
      )
    }
    const bytes = Buffer.from(content, 'base64url')
    const decipher = createDecipheriv('aes-256-gcm', key, bytes.subarray(0, IV_BYTES))
    decipher.setAuthTag(bytes.subarray(-TAG_BYTES))
    const text = [decipher.update(bytes.subarray(IV_BYTES, -TAG_BYTES)), decipher.final()]
    return Buffer.concat(text).toString()
  }
}
