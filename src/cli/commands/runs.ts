import { type Command, Option } from 'commander'
import { STATUSES } from '../../engine/control/status.ts'
import { actCommand, answer, apiCommand, apiOf, list, listCommand } from '../api/command.ts'
import { JSON_HELP, jsonValue } from '../api/json-value.ts'
import { tell } from '../terminal.ts'
import { HISTORY_COLUMNS, RUN_COLUMNS, type Run, runView } from '../views/runs.ts'
import { wholeNumber } from './options.ts'

const NOTE = ['--note <text>', 'why, for its history'] as const

export function addRunCommands(program: Command): void {
  const runs = program.command('runs').description('list, show, start and control runs')

  listCommand(runs, 'list', 'list runs, newest first')
    .option('--workflow <name>', 'of this workflow')
    .addOption(new Option('--status <status>', 'with this status').choices(STATUSES))
    .option('--run-key <key>', 'started with this key')
    .option('--parent <id>', 'started by this run')
    .option('--in-doubt', "with an unresolved effect, their own or a child's")
    .action((flags) => {
      const { workflow, status, runKey: key, parent, inDoubt } = flags
      return list(flags, ['runs'], { workflow, status, key, parent, inDoubt }, RUN_COLUMNS)
    })

  apiCommand(runs, 'show <id>', 'say where a run stands').action(async (id, flags) =>
    answer(flags, await apiOf(flags).get<Run>(['runs', id]), runView),
  )

  listCommand(runs, 'history <id>', 'list what has happened to a run, oldest first').action(
    (id, flags) => list(flags, ['runs', id, 'history'], {}, HISTORY_COLUMNS),
  )

  actCommand(runs, 'start <workflow>', 'start a run')
    .option('--input <json>', JSON_HELP)
    .option('--run-key <key>', 'a start with a key that was used before gives that run')
    .option('--at <time>', 'not before this time, such as 2030-01-31T09:00:00Z')
    .action(async (workflow, flags) => {
      const input = await jsonValue('--input', flags.input)
      const body = { workflow, input, key: flags.runKey, at: flags.at }
      const run = await apiOf(flags).post<Run & { created: boolean }>(['runs'], body)
      if (!run.created) tell('That key was used before, so no new run was started.')
      answer(flags, run, runView)
    })

  actCommand(runs, 'signal <id> <name>', 'send a signal to a run')
    .option('--payload <json>', JSON_HELP)
    .action(async (id, name, flags) => {
      const payload = await jsonValue('--payload', flags.payload)
      const reply = await apiOf(flags).post(['runs', id, 'signals', name], payload)
      answer(flags, reply, () => [`Run ${id} has been sent the signal "${name}".`])
    })

  actCommand(runs, 'cancel <id>', 'cancel a run and its children, letting them clean up')
    .option('--no-cleanup', 'end it at once, running none of its code')
    .option(...NOTE)
    .action(control('cancel', 'cleanup'))

  actCommand(runs, 'pause <id>', 'let steps in flight finish, and begin no more')
    .option(...NOTE)
    .action(control('pause'))

  actCommand(runs, 'resume <id>', 'let a paused run go on')
    .option(...NOTE)
    .action(control('resume'))

  actCommand(runs, 'rerun <id>', 'make a new run that reuses finished steps and repeats no effect')
    .option('--from <step>', 'the first step to do again; by default, the one that failed')
    .option('--version <number>', 'of its workflow', wholeNumber(1, 2 ** 31 - 1))
    .option(...NOTE)
    .action(control('rerun', 'from', 'version'))
}

function control(action: string, ...fields: string[]): Parameters<Command['action']>[0] {
  return async (id, flags) => {
    const body = Object.fromEntries(['note', ...fields].map((field) => [field, flags[field]]))
    answer(flags, await apiOf(flags).post<Run>(['runs', id, action], body), runView)
  }
}
