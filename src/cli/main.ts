#!/usr/bin/env node
import { createRequire } from 'node:module'
import { Command } from 'commander'
import { toError } from '../core/errors.ts'
import { databaseOption, toLocation } from './database.ts'
import { interruptibly } from './interrupt.ts'

const { version, description } = createRequire(import.meta.url)('../../package.json')

const program = new Command('certeza')
  .description(description)
  .version(version)
  .showHelpAfterError('Add --help to see what certeza takes.')

program
  .command('demo')
  .summary('see what lost replies do to 1,000 shipments, with and without Certeza')
  .description(
    'Orders shipments from a carrier on this machine that loses some replies, and counts what ' +
      'the carrier made. Exits with 1 if a figure is wrong. It keeps to a schema of its own, ' +
      'which it drops afterwards.',
  )
  .addOption(databaseOption('a temporary folder'))
  .option('--check', 'for scripts: print the figures, with no live progress, and exit')
  .action(async ({ database, check = false }: { database?: string; check?: boolean }) => {
    const location = database ? toLocation(database) : undefined
    // Loaded late, so that --help does not wait for the engine.
    const { demo } = await import('./demo/demo.ts')
    await interruptibly((signal) => demo({ location, live: !check, signal }))
  })

program.parseAsync().catch((error: unknown) => {
  console.error(`certeza: ${toError(error).message}`)
  process.exitCode = 1
})
