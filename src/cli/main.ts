#!/usr/bin/env node
import { toError } from '../core/errors.ts'
import { createProgram } from './program.ts'
import { plainLines } from './terminal.ts'

// A variable that is set to nothing, as compose files leave them, counts as not set.
for (const [name, value] of Object.entries(process.env)) {
  if (name.startsWith('CERTEZA_') && value === '') delete process.env[name]
}

// A reader such as `head` has seen enough. Commands with something to clean up listen themselves.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (process.stdout.listenerCount('error') === 1) process.exit(error.code === 'EPIPE' ? 0 : 1)
})

void createProgram()
  .parseAsync()
  .catch((error: unknown) => {
    console.error(`certeza: ${plainLines(toError(error).message)}`)
    process.exitCode = 1
  })
  // A user's workflows may have left a timer or a connection open.
  .finally(() => process.stdout.write('', () => process.stderr.write('', () => process.exit())))
