import { type Command, InvalidArgumentError, type Option } from 'commander'
import { located, setting, wholeNumber, withStores } from './options.ts'

const LOG_LEVELS = ['info', 'warn', 'error', 'silent']
const SECRETS = `
From the environment only:
  CERTEZA_ADMIN_KEY      the key that reaches every tenant; without it, serve makes one
  CERTEZA_SECRET         encrypts stored credentials; the same in every process
  CERTEZA_SMTP_URL       the default mail server, as smtp://user:password@host:587
  CERTEZA_ALLOW_HOSTS    private hosts or ranges that tenants' URLs may reach, with commas
  CERTEZA_OCR_PROCESSES  how many child processes read documents here (default: one a core, up to 8)
  CERTEZA_OCR_SLOTS      how many steps may OCR at once, across all workers (default: as many)
  CERTEZA_MODEL_URL      the OpenAI-compatible API of llm-classify and llm-extract, as https://host/v1
  CERTEZA_MODEL          the name of its model
  CERTEZA_MODEL_KEY      its API key, if it needs one
  CERTEZA_MODEL_SLOTS    how many calls to it at once, across all workers (default: 4)`

export function addServiceCommands(program: Command): void {
  const serve = program
    .command('serve')
    .summary('run the API, the console and a worker')
    .description('Runs the API, the console and a worker. SIGTERM or Ctrl-C drains and ends it.')
  withServiceOptions(serve, portOption('the port; 0 takes any free one').default(4700))
    .option('--no-worker', 'the API and the console alone')
    .action(async (flags) => (await import('../serve.ts')).serve(located(flags)))

  const worker = program
    .command('worker')
    .summary('run a worker without the API, for more hosts')
    .description('Executes runs from a shared PostgreSQL. SIGTERM or Ctrl-C drains and ends it.')
  // Not CERTEZA_PORT: a server on the same host, with the same environment, has that one.
  const probes = portOption('a port for /healthz, /readyz and /metrics; by default, none')
  withServiceOptions(worker, probes.env('CERTEZA_WORKER_PORT')).action(async (flags) =>
    (await import('../serve.ts')).work(located(flags)),
  )
}

export function portOption(description: string): Option {
  return setting('--port <number>', description).argParser(wholeNumber(0, 65_535))
}

function withServiceOptions(command: Command, port: Option): Command {
  command.addOption(
    setting(
      '--workflows <file>',
      'a TypeScript or JavaScript file that exports workflows, effects or catalogue entries; repeat it for more',
    ).argParser((file: string, earlier: string[] = []) => [...earlier, file]),
  )
  return withStores(command)
    .addOption(port)
    .addOption(
      setting('--host <address>', 'the address to listen on; 0.0.0.0 for all')
        .argParser(hostName)
        .default('127.0.0.1'),
    )
    .addOption(setting('--public-url <url>', 'where people and providers reach the server'))
    .addOption(
      setting('--concurrency <runs>', 'how many runs execute at once (default: 100)').argParser(
        wholeNumber(1, 100_000),
      ),
    )
    .addOption(duration('--lease', 'how soon after its death others take its runs (default: 15s)'))
    .addOption(duration('--retention', 'how long ended runs are kept (default: for ever)'))
    .addOption(duration('--drain-timeout', 'how long a stop waits for work (default: 30s)'))
    .addOption(
      setting('--log-level <level>', 'of the JSON log on stderr')
        .choices(LOG_LEVELS)
        .default('info'),
    )
    .addHelpText('after', SECRETS)
}

function duration(flag: string, description: string): Option {
  return setting(`${flag} <duration>`, description).argParser((text) => {
    if (/^\d+(\.\d+)?(ms|s|m|h|d)$/.test(text)) return text
    throw new InvalidArgumentError('Give a number with its unit, such as 500ms, 30s, 5m, 2h or 7d.')
  })
}

// Node would take an empty one to mean every address.
function hostName(text: string): string {
  if (text.trim() === '') throw new InvalidArgumentError('Give an address such as 127.0.0.1.')
  return text
}
