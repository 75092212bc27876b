import { CertezaError, toError } from '../core/errors.ts'
import { checkName, checkOptions, invalidOption } from '../core/options.ts'
import { NotStarted, Rejected } from '../core/refusals.ts'
import type { EffectContext, EffectOptions } from '../engine/effects/definition.ts'
import { toUrl } from '../engine/effects/fetch-message.ts'
import { AddressGuard } from '../engine/effects/guard.ts'

/** What a request may depend on besides the input. */
export type RequestContext = Pick<EffectContext, 'key' | 'tenant'>

export type FromInput<Input, Value> = (
  input: Input,
  context: RequestContext,
) => Value | Promise<Value>

/** The value of an option that is either fixed or made for each attempt. */
export async function valueFor<Input, Value>(
  option: Value | FromInput<Input, Value>,
  input: Input,
  { key, tenant }: RequestContext,
): Promise<Value> {
  if (typeof option !== 'function') return option
  return (option as FromInput<Input, Value>)(input, { key, tenant })
}

/** The options of `effect()` that every connector takes and passes on. */
const PASSED_ON = ['timeout', 'retry', 'capacity'] as const

export type ConnectorOptions = Pick<
  EffectOptions<never, unknown>,
  'name' | (typeof PASSED_ON)[number]
>

/** Checks the name and the options' names. Gives a function that names an option in an error. */
export function checkConnector<Options extends ConnectorOptions>(
  connector: string,
  options: Options,
  own: readonly (keyof Options & string)[],
): (option: string) => string {
  checkOptions(connector, options, ['name', ...own, ...PASSED_ON])
  const name = checkName("An effect's name", options.name)
  return (option) => `${option} of effect "${name}"`
}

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
