import { useSyncExternalStore } from 'react'
import { v4 as uuid } from 'uuid'
import { postForm, refresh } from '../../../ui/index.ts'
import type { Summary } from '../data.ts'

/** A browser allows six connections to a host, and the page needs some for itself. */
const AT_ONCE = 2

export interface Sending {
  /** Also its Idempotency-Key, so that sending it again makes no second document. */
  key: string
  /** Which drop zone shows it. */
  zone: string
  url: string
  files: File[]
  state: 'waiting' | 'sending' | 'failed'
  share: number
  error?: Error
  stop: AbortController
  onDone: (document: Summary) => void
  onError: (error: Error) => void
}

// Kept outside any view, so that uploads go on while the person opens the first of them.
let all: Sending[] = []
const watchers = new Set<() => void>()

const warnOfLeaving = (event: Event): void => event.preventDefault()

function keep(next: Sending[]): void {
  all = next
  if (all.some(({ state }) => state !== 'failed')) addEventListener('beforeunload', warnOfLeaving)
  else removeEventListener('beforeunload', warnOfLeaving)
  for (const watcher of watchers) watcher()
}

function change(key: string, changes: Partial<Sending>): void {
  keep(all.map((each) => (each.key === key ? { ...each, ...changes } : each)))
}

export function formOf(files: File[]): FormData {
  const form = new FormData()
  for (const file of files) form.append('file', file)
  return form
}

async function send(sending: Sending): Promise<void> {
  const { key, url, files, stop } = sending
  change(key, { state: 'sending', share: 0, error: undefined })
  try {
    const onProgress = (share: number): void => change(key, { share })
    const document = await postForm(url, formOf(files), { key, signal: stop.signal, onProgress })
    keep(all.filter((each) => each.key !== key))
    sending.onDone(document as Summary)
  } catch (thrown) {
    const error = thrown as Error
    change(key, { state: 'failed', error })
    if (!stop.signal.aborted) sending.onError(error)
  }
  void refresh()
  advance()
}

function advance(): void {
  const free = AT_ONCE - all.filter(({ state }) => state === 'sending').length
  for (const next of all.filter(({ state }) => state === 'waiting').slice(0, free)) void send(next)
}

export function enqueue(
  what: Pick<Sending, 'zone' | 'url' | 'files' | 'onDone' | 'onError'>,
): void {
  keep([...all, { ...what, key: uuid(), state: 'waiting', share: 0, stop: new AbortController() }])
  advance()
}

export function sendAgain({ key }: Sending): void {
  change(key, { state: 'waiting', share: 0, error: undefined })
  advance()
}

export function discard({ key, stop }: Sending): void {
  stop.abort()
  keep(all.filter((each) => each.key !== key))
}

function subscribe(watcher: () => void): () => void {
  watchers.add(watcher)
  return () => watchers.delete(watcher)
}

export const useSendings = (zone: string): Sending[] =>
  useSyncExternalStore(subscribe, () => all).filter((each) => each.zone === zone)
