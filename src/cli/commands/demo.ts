import type { Command } from 'commander'
import { databaseOption, toLocation } from '../database.ts'
import { interruptibly } from '../interrupt.ts'
import { portOption } from './service.ts'

interface DemoFlags {
  database?: string
  port: number
  check?: boolean
}

export function addDemoCommand(program: Command): void {
  program
    .command('demo')
    .summary('try the console on sample data, with stand-ins for outside services')
    .description(
      'Serves the API and the console with sample data, and prints a sign-in link. Outside ' +
        'services are stand-ins on this machine. Its data is apart from yours, and is deleted ' +
        'when it stops.',
    )
    .addOption(databaseOption('a temporary folder'))
    .addOption(portOption('the port; 0 takes any free one').default(4700))
    .option(
      '--check',
      'serve nothing: lose replies to 1,000 shipments, print what the carrier made, and exit ' +
        'with 1 if a figure is wrong',
    )
    .action(async ({ database, port, check }: DemoFlags) => {
      const location = database ? toLocation(database) : undefined
      if (!check) return (await import('../demo/serve.ts')).serveDemo(location, port)
      const { checkDemo } = await import('../demo/check/check.ts')
      await interruptibly((signal) => checkDemo({ location, signal }))
    })
}
