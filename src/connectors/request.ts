import { CertezaError, toError } from '../core/errors.ts'
import { invalidOption } from '../core/options.ts'
import { NotStarted, Rejected } from '../core/refusals.ts'
import type { EffectContext } from '../engine/effects/definition.ts'
import { toUrl } from '../engine/effects/fetch-message.ts'
import { AddressGuard } from '../engine/effects/guard.ts'

/** What a request may depend on besides the input. */
export type RequestContext = Pick<EffectContext, 'key' | 'tenant'>

/** Runs the user's code that makes a request. Its failure is no doubt: nothing has been sent. */
export async function prepare<Request>(build: () => Promise<Request>): Promise<Request> {
  try {
    return await build()
  } catch (cause) {
    if (cause instanceof Rejected || cause instanceof NotStarted) throw cause
    throw new NotStarted(`The request could not be built: ${toError(cause).message}`, { cause })
  }
}

/** Unlike other options, a URL is not quoted in its error: it may hold a secret. */
export function checkUrl(what: string, url: string | URL): URL {
  try {
    return toUrl(url)
  } catch {
    throw new CertezaError(
      'invalid_option',
      `${what} cannot be used. Give an http:// or https:// address with no user name or password.`,
    )
  }
}

export function checkGuard(what: string, guard: AddressGuard | undefined): void {
  if (guard !== undefined && !(guard instanceof AddressGuard)) {
    throw invalidOption(what, guard, 'an AddressGuard')
  }
}
