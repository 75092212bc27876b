import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { toError } from '../../core/errors.ts'
import type { Api } from '../api/client.ts'
import { type ApiFlags, answer, apiOf } from '../api/command.ts'
import { Refused } from '../api/failures.ts'
import { print, tell } from '../terminal.ts'
import { type Document, isInFlight, outcomeOf, type Summary, stateOf } from '../views/documents.ts'
import { BadFile, formOf } from './form.ts'
import { Progress } from './progress.ts'

export interface AddFlags extends ApiFlags {
  pipeline?: string
  dossier?: string
  together?: boolean
  wait: boolean
}

/** One document, and what has become of it. */
interface Item {
  files: string[]
  document: Summary | Document | null
  error: string | null
}

const POLL_MS = 500
/** Documents are read in about the order that they came, so the later ones need no asking yet. */
const MOST_WATCHED = 8

const nameOf = ({ files }: Item): string => files.join(' + ')

/** Uploads files, and follows each to its end. A file that is refused or fails stops no other. */
export async function addDocuments(paths: string[], flags: AddFlags): Promise<void> {
  const api = apiOf(flags)
  const groups = flags.together ? [paths] : paths.map((path) => [path])
  const items = groups.map((files): Item => ({ files, document: null, error: null }))
  const progress = new Progress()
  const reported = new Set<Item>()
  function report(item: Item): void {
    const { document } = item
    reported.add(item)
    progress.clear()
    if (document && !flags.json) print(`${document.id}  ${nameOf(item)}: ${outcomeOf(document)}`)
    if (item.error !== null) tell(`certeza: ${nameOf(item)}: ${item.error}`)
  }

  try {
    const key = flags.idempotencyKey ?? randomUUID()
    for (const [index, item] of items.entries()) {
      await upload(api, item, flags, [key, index], progress)
      if (!item.document || !flags.wait) report(item)
    }
    for await (const item of flags.wait ? asTheyEnd(api, items, progress) : []) report(item)
  } finally {
    progress.clear()
    // After a fault that stops them all, the ids of those that got through are still needed.
    for (const item of items) if (item.document && !reported.has(item)) report(item)
    if (flags.json) answer(flags, { items }, () => [])
  }
  if (items.some(({ document }) => !document || document.status === 'failed')) process.exitCode = 1
}

async function upload(
  api: Api,
  item: Item,
  { pipeline, dossier }: AddFlags,
  [key, index]: [string, number],
  progress: Progress,
): Promise<void> {
  const idempotencyKey = `${key}/${index + 1}`
  const onSent = (share: number): void =>
    progress.show(nameOf(item), 'uploading', ` ${Math.floor(share * 100)}%`)
  try {
    const call = { query: { pipeline, dossier }, upload: await formOf(item.files, onSent) }
    item.document = await api.send('POST', ['documents'], { ...call, idempotencyKey })
  } catch (error) {
    // The key to repeat the command with is the command's own.
    item.error = toError(error).message.replace(idempotencyKey, () => key)
    const isOwn = error instanceof Refused ? error.isAbout('file') : error instanceof BadFile
    if (!isOwn) throw new Error(item.error)
  }
}

async function* asTheyEnd(api: Api, items: Item[], progress: Progress): AsyncGenerator<Item> {
  const waiting = new Set(items.filter(({ document }) => document))
  while (waiting.size > 0) {
    const before = waiting.size
    const watched = [...waiting].slice(0, MOST_WATCHED)
    const flying: [string, string][] = []
    for (const item of watched) {
      const document = await api.get<Document>(['documents', item.document?.id as string])
      item.document = document
      if (isInFlight(document)) flying.push([nameOf(item), stateOf(document)])
      else {
        waiting.delete(item)
        yield item
      }
    }
    const left = waiting.size > 1 ? ` (${waiting.size} to go)` : ''
    for (const [name, state] of process.stderr.isTTY ? flying.slice(0, 1) : flying) {
      progress.show(name, state, left)
    }
    if (waiting.size === before) await sleep(POLL_MS)
  }
}
