import { hostname } from 'node:os'
import { coreOf } from '../engine/engine.ts'
import { settleSetting } from '../server/settings.ts'
import { identifyStore, type StoreIdentity } from '../store/blobs/identity.ts'
import type { Database } from '../store/database.ts'
import type { Service, ServiceOptions } from './service.ts'

const SETTING = 'blob store'

type Seen = StoreIdentity & { host: string }

/** Lines for the start of a process that shares its database, and so must share its blobs too. */
export async function describeBlobs(service: Service, options: ServiceOptions): Promise<string[]> {
  if (typeof options.engine.database !== 'string') return []
  const own = { ...(await identifyStore(options.engine.blobs)), host: hostname() }
  const lines = [`  Blobs      ${own.name}${remarkOn(own)}`]
  const last = own.id ? await exchange(coreOf(service.engine).database, own) : undefined
  if (!last || last.id === own.id) return lines
  const warning =
    `This process has another blob store (${own.name}) than the last one that started on this ` +
    `database (${last.name}, on ${last.host}). Unless you have just added or moved the store, ` +
    'documents and imports will fail, because one process cannot read what another stores. ' +
    'Give them all the same --blobs: an s3:// URL, or a folder that every host has mounted.'
  options.log.warn({ here: own.name, there: last.name, host: last.host }, 'blob stores differ')
  return [...lines, '', `Warning: ${warning}`]
}

function remarkOn({ id, isFolder }: StoreIdentity): string {
  if (id === 'none') return '; documents and imports need --blobs'
  return isFolder ? '; other hosts must mount it too, or all use an s3:// URL' : ''
}

/** Only the latest is kept, so that a store that was moved on purpose is remarked on once. */
async function exchange(database: Database, own: Seen): Promise<Seen> {
  const noted = JSON.stringify(own)
  const last = await settleSetting(database, SETTING, noted)
  await database.read('UPDATE certeza.settings SET value = $2 WHERE name = $1', [SETTING, noted])
  return JSON.parse(last)
}
