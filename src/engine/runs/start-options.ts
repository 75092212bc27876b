import { encode, sameValue } from '../../core/codec.ts'
import { type Duration, toMs } from '../../core/duration.ts'
import { CertezaError } from '../../core/errors.ts'
import { newId } from '../../core/ids.ts'
import { checkDate, checkInteger, checkName, checkOptions } from '../../core/options.ts'
import { validate } from '../../core/schema.ts'
import { runLane } from '../queue/lanes.ts'
import type { Absorbed, NewRun } from './start.ts'
import type { Workflow } from './workflow.ts'

export interface StartRules {
  /** Not before this time. */
  at?: Date
  /** Within the tenant, higher goes first. Default 0. */
  priority?: number
  /** The same tenant, workflow and key is the same run. A different input is an error. */
  key?: string
  /** One run per key, until `window` has passed since the start that was accepted. */
  dedupe?: { key: string; window: Duration }
  /** One run per key at a time. Starts during it fold into one more, with the last input. */
  coalesce?: string
}

export const START_RULES = ['at', 'priority', 'key', 'dedupe', 'coalesce'] as const

export interface Started {
  id: string
  /** False if `key`, `dedupe` or `coalesce` gave back a run that was already there. */
  created: boolean
}

export type Placement = Pick<NewRun, 'at' | 'priority' | 'rule' | 'key' | 'windowMs'>

export function placement({ at, priority = 0, key, dedupe, coalesce }: StartRules): Placement {
  if ([key, dedupe, coalesce].filter((rule) => rule !== undefined).length > 1) {
    throw new CertezaError('invalid_option', 'A start takes only one of key, dedupe and coalesce.')
  }
  const base = {
    at: at === undefined ? undefined : checkDate('at', at),
    priority: checkInteger('priority', priority, -1_000_000, 1_000_000),
  }
  if (key !== undefined) return { ...base, rule: 'key', key: checkName('key', key) }
  if (coalesce !== undefined) {
    return { ...base, rule: 'coalesce', key: checkName('coalesce', coalesce) }
  }
  if (dedupe === undefined) return base
  checkOptions('dedupe', dedupe, ['key', 'window'])
  return {
    ...base,
    rule: 'dedupe',
    key: checkName('dedupe.key', dedupe.key),
    windowMs: toMs('dedupe.window', dedupe.window),
  }
}

export async function newRun(
  workflow: Workflow,
  input: unknown,
  fields: Partial<NewRun> & Pick<NewRun, 'tenant' | 'priority'>,
): Promise<NewRun> {
  const { name, version, schema } = workflow
  const what = `The input of workflow "${name}"`
  return {
    id: newId(),
    workflow: name,
    version,
    lane: runLane(name, version),
    input: encode(what, schema ? await validate(what, schema, input) : input),
    ...fields,
  }
}

/** What became of a start. Throws if its key belongs to a run with another input. */
export function started(run: NewRun, absorbed: Absorbed[string] | undefined): Started {
  if (!absorbed) return { id: run.id, created: true }
  if (absorbed.differentInput && !sameValue(absorbed.differentInput, run.input)) {
    throw new CertezaError(
      'conflict',
      `Key "${run.key}" of workflow "${run.workflow}" belongs to run ${absorbed.id}, which has a ` +
        'different input. Use another key for another run, or send the same input. A schema default that varies, such as a new id, makes it differ.',
    )
  }
  return { id: absorbed.id, created: false }
}
