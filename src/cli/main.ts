#!/usr/bin/env node
import { Command } from 'commander'
import { toError } from '../core/errors.ts'
import { addDataCommands } from './commands/data.ts'
import { addDemoCommand } from './commands/demo.ts'
import { addDocumentCommands } from './commands/documents.ts'
import { addEffectCommands } from './commands/effects.ts'
import { addKeyCommands } from './commands/keys.ts'
import { addRunCommands } from './commands/runs.ts'
import { addServiceCommands } from './commands/service.ts'
import { addTaskCommands } from './commands/tasks.ts'
import { release } from './release.ts'
import { plainLines } from './terminal.ts'

// A variable that is set to nothing, as compose files leave them, counts as not set.
for (const [name, value] of Object.entries(process.env)) {
  if (name.startsWith('CERTEZA_') && value === '') delete process.env[name]
}

const program = new Command('certeza')
  .description(release.description)
  .version(release.version)
  .enablePositionalOptions()
  .showHelpAfterError('Add --help to see what certeza takes.')

addServiceCommands(program)
addDemoCommand(program)
addRunCommands(program)
addEffectCommands(program)
addTaskCommands(program)
addDocumentCommands(program)
addKeyCommands(program)
addDataCommands(program)

// A reader such as `head` has seen enough. Commands with something to clean up listen themselves.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (process.stdout.listenerCount('error') === 1) process.exit(error.code === 'EPIPE' ? 0 : 1)
})

void program
  .parseAsync()
  .catch((error: unknown) => {
    console.error(`certeza: ${plainLines(toError(error).message)}`)
    process.exitCode = 1
  })
  // A user's workflows may have left a timer or a connection open.
  .finally(() => process.stdout.write('', () => process.stderr.write('', () => process.exit())))
