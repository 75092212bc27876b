import { Command } from 'commander'
import { addDataCommands } from './commands/data.ts'
import { addDemoCommand } from './commands/demo.ts'
import { addDocumentCommands } from './commands/documents.ts'
import { addEffectCommands } from './commands/effects.ts'
import { addKeyCommands } from './commands/keys.ts'
import { addRunCommands } from './commands/runs.ts'
import { addServiceCommands } from './commands/service.ts'
import { addTaskCommands } from './commands/tasks.ts'
import { release } from './release.ts'

export function createProgram(): Command {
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
  return program
}
