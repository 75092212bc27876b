import { type Command, Option } from 'commander'
import { CERTAINTIES } from '../../engine/effects/facts.ts'
import { EFFECT_STATES } from '../../engine/effects/state.ts'
import type { EffectStats } from '../../index.ts'
import { actCommand, answer, apiCommand, apiOf, list, listCommand } from '../api/command.ts'
import { JSON_HELP, jsonValue } from '../api/json-value.ts'
import { EFFECT_COLUMNS, type Effect, effectView, STATS_COLUMNS } from '../views/effects.ts'
import { table } from '../views/layout.ts'
import { wholeNumber } from './options.ts'

export function addEffectCommands(program: Command): void {
  const effects = program.command('effects').description('list effects, and settle doubts')

  listCommand(effects, 'list', 'list effects, newest first')
    .option('--name <name>', 'of this name')
    .option('--run <id>', 'of this run')
    .addOption(new Option('--certainty <certainty>', 'with this certainty').choices(CERTAINTIES))
    .addOption(new Option('--state <state>', 'in this state').choices(EFFECT_STATES))
    .option('--unresolved', 'being checked, or waiting for a person')
    .action((flags) => {
      const { name, run: runId, certainty, state, unresolved } = flags
      return list(flags, ['effects'], { name, runId, certainty, state, unresolved }, EFFECT_COLUMNS)
    })

  apiCommand(effects, 'show <id>', 'say what is known of an effect, and what may be done').action(
    async (id, flags) => answer(flags, await apiOf(flags).get<Effect>(['effects', id]), effectView),
  )

  apiCommand(effects, 'stats', 'count confirmations, doubts and duplicates by name')
    .option('--since <time>', 'leave out settled effects from before, say, 2030-01-31T00:00:00Z')
    .action(async (flags) => {
      const query = { since: flags.since }
      const reply = await apiOf(flags).get<{ items: EffectStats[] }>(['effects', 'stats'], query)
      answer(flags, reply, ({ items }) => table(STATS_COLUMNS)(items))
    })

  addAction(effects, 'recover', 'recover the response of the same operation; it cannot duplicate')
  addAction(effects, 'confirm', 'say that it happened, so that its run goes on')
    .option('--reference <text>', "the receiver's id for it")
    .option('--result <json>', `what its run is given: ${JSON_HELP}`)
  addAction(
    effects,
    'declare-not-started',
    'say that it did not happen, so that it is sent again; if you are wrong, that duplicates it',
  )
  addAction(
    effects,
    'correct',
    'send another input in place of one that was rejected',
  ).requiredOption('--input <json>', JSON_HELP)
  addAction(
    effects,
    'authorize-new',
    'create another operation; if the first one happened, that duplicates it',
    { needsNote: true },
  )
  addAction(effects, 'abandon', 'close it unsettled, so that its step throws EffectInDoubt')
}

function addAction(
  effects: Command,
  action: string,
  description: string,
  { needsNote = false } = {},
): Command {
  return actCommand(effects, `${action} <id>`, description)
    .addOption(new Option('--note <text>', 'why, for its ledger').makeOptionMandatory(needsNote))
    .option(
      '--revision <number>',
      'refuse if the effect has changed since `show` gave this',
      wholeNumber(0, 2 ** 31 - 1),
    )
    .action(async (id, flags) => {
      const { note, revision, reference } = flags
      const input = await jsonValue('--input', flags.input)
      const result = await jsonValue('--result', flags.result)
      const body = { note, revision, reference, input, result }
      answer(flags, await apiOf(flags).post<Effect>(['effects', id, action], body), effectView)
    })
}
