import { once } from 'node:events'
import type { Command } from 'commander'
import type { Page } from '../../store/page.ts'
import { setting, wholeNumber } from '../commands/options.ts'
import { plainLines, print, tell } from '../terminal.ts'
import { type Column, table } from '../views/layout.ts'
import { Api, type ApiOptions, type Query } from './client.ts'

export interface ApiFlags extends ApiOptions {
  json?: boolean
}

export interface ListFlags extends ApiFlags {
  limit?: number
  cursor?: string
  all?: boolean
}

const LONGEST_PAGE = 1000

/** A subcommand that calls the API. */
export function apiCommand(parent: Command, usage: string, description: string): Command {
  return parent
    .command(usage)
    .description(description)
    .optionsGroup('Server:')
    .addOption(setting('--url <url>', 'where Certeza is served').default('http://127.0.0.1:4700'))
    .addOption(setting('--key <key>', 'an API key; by default, CERTEZA_ADMIN_KEY'))
    .addOption(setting('--tenant <name>', 'whose data').default('default'))
    .optionsGroup('Options:')
    .option('--json', "print the API's JSON, for scripts")
}

/** One that changes something. */
export function actCommand(parent: Command, usage: string, description: string): Command {
  return apiCommand(parent, usage, description).option(
    '--idempotency-key <key>',
    'repeating the command with the same one does nothing twice; by default, a new one',
  )
}

export function listCommand(parent: Command, usage: string, description: string): Command {
  return apiCommand(parent, usage, description)
    .option('--limit <count>', 'at most this many (default: 100)', wholeNumber(1, LONGEST_PAGE))
    .option('--cursor <cursor>', 'go on from where an earlier page ended')
    .option('--all', 'go through every page')
}

export function apiOf(flags: ApiFlags): Api {
  return new Api({ ...flags, key: (flags.key ?? process.env.CERTEZA_ADMIN_KEY)?.trim() })
}

export function answer<Reply>(
  flags: ApiFlags,
  reply: Reply,
  view: (reply: Reply) => string[],
): void {
  if (flags.json) process.stdout.write(`${plainLines(JSON.stringify(reply, null, 2))}\n`)
  else print(...view(reply))
}

/** Prints each page as it comes, so that a list of any length fits in memory. */
export async function list<Item>(
  flags: ListFlags,
  path: string[],
  filter: Query,
  columns: Column<Item>[],
): Promise<void> {
  const api = apiOf(flags)
  const limit = flags.limit ?? (flags.all ? LONGEST_PAGE : undefined)
  const render = table(columns)
  let next = flags.cursor ?? null
  let count = 0
  do {
    const page: Page<Item> = await api.get(path, { ...filter, limit, cursor: next ?? undefined })
    if (flags.json) {
      const items = page.items.map(
        (item) => `${count++ ? ',' : '{"items":['}\n${JSON.stringify(item)}`,
      )
      process.stdout.write(plainLines(items.join('')))
    } else {
      print(...render(page.items))
      count += page.items.length
    }
    next = page.next
    if (process.stdout.writableNeedDrain) await once(process.stdout, 'drain')
  } while (flags.all && next)
  if (flags.json) print(`${count ? '' : '{"items":['}],"next":${JSON.stringify(next)}}`)
  else if (next) tell(`There are more. Add --all, or --cursor ${next}`)
  else if (count === 0) tell('There are none.')
}
