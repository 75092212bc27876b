import { type Command, Option } from 'commander'
import { ROLES } from '../../server/access/roles.ts'
import { actCommand, answer, apiCommand, apiOf, list, listCommand } from '../api/command.ts'
import { tell } from '../terminal.ts'
import { type Column, facts, time } from '../views/layout.ts'

interface Key {
  id: string
  name: string
  role: string
  ending: string
  createdAt: string
  by: string
}

const COLUMNS: Column<Key>[] = [
  ['id', (key) => key.id],
  ['role', (key) => key.role],
  ['ends in', (key) => key.ending],
  ['created', (key) => time(key.createdAt)],
  ['by', (key) => key.by],
  ['name', (key) => key.name],
]

export function addKeyCommands(program: Command): void {
  const keys = program.command('keys').description("create, list and revoke a tenant's API keys")

  actCommand(keys, 'create <name>', 'create a key; its name is the author of all that it does')
    .addOption(new Option('--role <role>', 'what it may do').choices(ROLES).makeOptionMandatory())
    .action(async (name, flags) => {
      const body = { name, role: flags.role }
      const key = await apiOf(flags).post<Key & { secret: string }>(['keys'], body)
      answer(flags, key, ({ id, secret }) => facts({ Key: id, Role: flags.role, Secret: secret }))
      if (!flags.json) tell('The secret is shown only now. Keep it.')
    })

  listCommand(keys, 'list', 'list the keys in force, without their secrets').action((flags) =>
    list(flags, ['keys'], {}, COLUMNS),
  )

  apiCommand(keys, 'revoke <id>', 'revoke a key, and end its sessions').action(
    async (id, flags) => {
      await apiOf(flags).send('DELETE', ['keys', id])
      answer(flags, { id }, () => [`Key ${id} is revoked.`])
    },
  )
}
