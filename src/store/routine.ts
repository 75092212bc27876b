import { createHash } from 'node:crypto'
import { engineMigrations } from './migrations/index.ts'

/**
 * A PL/pgSQL function from JSON (`p`) to JSON. It gives several statements one round trip and one
 * commit, a fresh snapshot each, and cached plans, with no session state. Its name ends in a hash
 * of its text, so releases that differ can share a database during a deploy, and of the schema's
 * version, so a migration leaves an older release none to call.
 */
export interface Routine<Argument = never, Result = unknown> {
  readonly name: string
  readonly definition: string
  readonly types?: (argument: Argument) => Result
  /** The qualified name, so that one routine's text can call another. */
  toString(): string
}

// The queue swings between empty and huge faster than statistics follow, and a plan cached on an
// empty table would scan a huge one. With these off, every plan is a walk over an index.
const PLANNER = [
  'plan_cache_mode = force_generic_plan',
  'enable_seqscan = off',
  'enable_bitmapscan = off',
  'enable_hashjoin = off',
  'enable_mergejoin = off',
  'jit = off',
]

const declared: Routine[] = []

export function routine<Argument, Result = void>(
  label: string,
  body: string,
  /** `json` is much cheaper to build, and serves where only JavaScript reads the answer. */
  returns: 'jsonb' | 'json' = 'jsonb',
): Routine<Argument, Result> {
  const settings = PLANNER.map((setting) => `SET ${setting}`).join(' ')
  const tail = `(p jsonb) RETURNS ${returns} LANGUAGE plpgsql ${settings} AS $body$${body}$body$`
  const hash = createHash('sha256').update(`${engineMigrations.steps.length} ${tail}`)
  const name = `${label}_${hash.digest('hex').slice(0, 12)}`
  const made = {
    name,
    definition: `CREATE OR REPLACE FUNCTION certeza.${name}${tail}`,
    toString: () => `certeza.${name}`,
  }
  declared.push(made)
  return made
}

export function declaredRoutines(): readonly Routine[] {
  return declared
}
