import { lookup } from 'node:dns'
import { isIP, type LookupFunction } from 'node:net'
import { PermanentError, show } from '../../core/errors.ts'
import { invalidOption } from '../../core/options.ts'
import { fenced, HttpClient, NeverLeft } from './fetch.ts'
import { type Allowance, bareHost, isAllowed, toAllowance } from './guard-rules.ts'

type Fetch = typeof globalThis.fetch

/** The guard stopped a connection before it was opened. Trying again cannot help. */
export class AddressRefused extends PermanentError {
  override name = 'AddressRefused'

  // What the name resolved to is left out: the tenant who reads this is not to map the network.
  constructor(host: string, port: number) {
    super(
      `${show(host)} (port ${port}) is not a public address. Use a public one, ` +
        'or have whoever runs this service list it in CERTEZA_ALLOW_HOSTS.',
    )
  }
}

/** Keeps addresses that tenants supply away from this host and its private networks. */
export class AddressGuard {
  readonly #allowances: Allowance[]
  readonly #http = new HttpClient()

  /** `allowed` lists host names, addresses and ranges, each with or without a port. */
  constructor(allowed: string | readonly string[] = []) {
    const entries = [allowed].flat()
    if (entries.some((entry) => typeof entry !== 'string')) {
      throw invalidOption('The list of allowed hosts', allowed, 'text, or an array of text')
    }
    this.#allowances = entries.flatMap((entry) => entry.match(/[^\s,]+/g) ?? []).map(toAllowance)
  }

  /** An effect's own `fetch`, guarded. A refused request never left, and rejects the effect. */
  confine(fetch: Fetch): Fetch {
    return (input, init) => fetch(input, fenced(init, this))
  }

  /** For a read in a step, which a refusal fails at once. It follows no redirect. */
  readonly fetch: Fetch = async (input, init) => {
    const wire = this.#http.wire({
      abortSignal: new AbortController().signal,
      mayLeave: () => true,
    })
    try {
      return await wire.fetch(input, fenced(init, this))
    } catch (error) {
      throw error instanceof NeverLeft && error.cause instanceof AddressRefused
        ? error.cause
        : error
    }
  }

  /** Drops the connections of `fetch`. Idle ones do not keep a process alive. */
  close(): Promise<void> {
    return this.#http.close()
  }

  /** @internal Whether `host`, which resolved to `address`, may be reached on `port`. */
  allows(host: string, address: string, port: number): boolean {
    return isAllowed(this.#allowances, host, address, port)
  }

  /** @internal Refuses what needs no resolving, as when a form is saved. Names pass. */
  checkLiteral(host: string, port: number): void {
    const bare = bareHost(host)
    if (isIP(bare) && !this.allows(bare, bare, port)) throw new AddressRefused(bare, port)
  }

  /**
   * The `lookup` for a socket to this host. The socket uses the very addresses that were checked,
   * so a name cannot change in between. It throws for a refused address, which is never looked up.
   * @internal
   */
  lookupFor(host: string, port: number): LookupFunction {
    this.checkLiteral(host, port)
    return (name, options, callback) => {
      lookup(name, { ...options, all: true }, (error, found) => {
        if (error) return callback(error, [])
        const allowed = found.filter(({ address }) => this.allows(host, address, port))
        const [first] = allowed
        if (!first) callback(new AddressRefused(host, port), [])
        else if (options.all) callback(null, allowed)
        else callback(null, first.address, first.family)
      })
    }
  }
}
