import type { Database } from '../../store/database.ts'
import { hashOf, newSecret } from '../secrets.ts'
import { settleSetting } from '../settings.ts'
import type { Caller } from './roles.ts'

export const KEY_PREFIX = 'cz_'
export const SESSION_SECONDS = 7 * 86_400
const LINK_SECONDS = 3600

const INSTALLATION: Caller = { name: 'admin', role: 'admin', tenant: null }

export interface Credential {
  kind: 'key' | 'cookie'
  secret: string
}

/** Says who holds a key or a cookie. Nothing is cached, so a revocation holds at once everywhere. */
export class Access {
  /** The installation's admin key, if this start has made it. Only its hash is stored. */
  readonly newAdminKey: string | undefined
  readonly #database: Database
  readonly #adminHash: string

  /** A key that is given takes the place of the one that was made, and ends its sessions. */
  static async open(database: Database, given: string | undefined | null): Promise<Access> {
    if (given !== undefined) return new Access(database, hashOf(given ?? newSecret()))
    const made = newSecret(KEY_PREFIX)
    const hash = await settleSetting(database, 'admin key', hashOf(made))
    return new Access(database, hash, hash === hashOf(made) ? made : undefined)
  }

  private constructor(database: Database, adminHash: string, newAdminKey?: string) {
    this.#database = database
    this.#adminHash = adminHash
    this.newAdminKey = newAdminKey
  }

  /** For a start that fails before it can show the key, so that the next one makes another. */
  async forgetNewAdminKey(): Promise<void> {
    if (this.newAdminKey === undefined) return
    await this.#database.read(`DELETE FROM certeza.settings WHERE name = 'admin key'`)
  }

  async identify({ kind, secret }: Credential): Promise<Caller | undefined> {
    if (kind === 'key') return this.#holder(hashOf(secret))
    const [session] = await this.#database.read<{ key_hash: string }>(
      `SELECT key_hash FROM certeza.sessions WHERE hash = $1 AND kind = 'cookie' AND expires_at > certeza.now()`,
      [hashOf(secret)],
    )
    return session && this.#holder(session.key_hash)
  }

  /** A token that signs the installation's admin in, once. */
  newLinkToken(): Promise<string> {
    return this.#issue('link', this.#adminHash, LINK_SECONDS)
  }

  async signIn(
    proof: { key: string } | { token: string },
  ): Promise<{ caller: Caller; cookie: string } | undefined> {
    const keyHash = 'key' in proof ? hashOf(proof.key) : await this.#spend(proof.token)
    const caller = keyHash && (await this.#holder(keyHash))
    if (!caller) return undefined
    return { caller, cookie: await this.#issue('cookie', keyHash, SESSION_SECONDS) }
  }

  async signOut(cookie: string): Promise<void> {
    await this.#database.read('DELETE FROM certeza.sessions WHERE hash = $1', [hashOf(cookie)])
  }

  async #holder(hash: string): Promise<Caller | undefined> {
    if (hash === this.#adminHash) return INSTALLATION
    const [key] = await this.#database.read<Caller>(
      'SELECT name, role, tenant FROM certeza.api_keys WHERE hash = $1 AND revoked_at IS NULL',
      [hash],
    )
    return key
  }

  async #issue(kind: string, keyHash: string, seconds: number): Promise<string> {
    const secret = newSecret()
    await this.#database.read(
      `INSERT INTO certeza.sessions VALUES ($1, $2, $3, certeza.now() + $4 * interval '1 second')
       ON CONFLICT DO NOTHING`,
      [hashOf(secret), kind, keyHash, seconds],
    )
    return secret
  }

  async #spend(token: string): Promise<string | undefined> {
    const [link] = await this.#database.rows<{ key_hash: string }>(
      `DELETE FROM certeza.sessions WHERE hash = $1 AND kind = 'link' AND expires_at > certeza.now()
       RETURNING key_hash`,
      [hashOf(token)],
    )
    return link?.key_hash
  }
}
