import { CertezaError } from '../../core/errors.ts'
import {
  type Entry,
  type EntryKind,
  entryKey,
  isOutcome,
  type Outcome,
} from '../journal/entries.ts'
import type { Operation } from './operation.ts'

/** One call on `ctx`. */
export interface Call {
  kind: EntryKind
  /** As the workflow gave it, and as numbered for the journal. */
  name: string
  step: string
  /** Its `entryKey`. */
  key: string
  /** Made inside `ctx.cleanup`. */
  shielded: boolean
  /** Does the work, if the journal has no outcome for it. */
  perform(operation: Operation): Promise<void>
  /** Hands the outcome to the workflow. */
  settle?(outcome: Outcome): void
}

/** Entries by their keys. */
interface Earlier {
  notes: Map<string, Entry>
  finished: Set<string>
  unasked: Map<string, Entry>
}

const NAMED_ONCE: ReadonlySet<EntryKind> = new Set(['effect', 'child', 'start'])

/**
 * Matches a workflow's calls with its journal by name, and hands back outcomes one at a time in
 * their recorded order. Live outcomes join the same line, so both passes see the same races.
 */
export class Replay {
  readonly #outcomes: { key: string; outcome: Outcome }[] = []
  #delivered = 0
  /** What earlier passes left. Most runs have had none. */
  #earlier: Earlier | undefined
  readonly #uses = new Map<string, { count: number; open: number }>()
  readonly #open = new Map<string, Call>()
  #unlaunched: Call[] = []
  readonly #draws: Call[] = []
  /** How many calls the workflow has made. */
  calls = 0

  load(entries: Entry[]): void {
    const earlier: Earlier = { notes: new Map(), finished: new Set(), unasked: new Map() }
    for (const entry of entries) {
      const key = entryKey(entry)
      earlier.unasked.set(key, entry)
      if (isOutcome(entry)) this.committed(key, entry)
      else earlier.notes.set(key, entry)
      if (isOutcome(entry) || entry.event === 'drawn') earlier.finished.add(key)
    }
    this.#earlier = earlier
  }

  /** The name under which the next call named `name` is journalled. */
  number(kind: EntryKind, name: string): string {
    const uses = this.#usesOf(kind, name)
    if (uses.count > 0 && NAMED_ONCE.has(kind))
      throw notUnique(`Two calls of ctx.${kind} in one run`, name)
    if (uses.open > 0 && kind === 'step')
      throw notUnique('Two steps that run at the same time', name)
    if (++uses.count === 1) return name
    // The workflow may itself have used a name such as "poll#2".
    while (this.#usesOf(kind, `${name}#${uses.count}`).count++ > 0) uses.count++
    return `${name}#${uses.count}`
  }

  ask(call: Call): void {
    const { key, settle } = call
    this.calls++
    this.#earlier?.unasked.delete(key)
    if (!this.#earlier?.finished.delete(key)) (settle ? this.#unlaunched : this.#draws).push(call)
    if (!settle) return
    this.#open.set(key, call)
    this.#usesOf(call.kind, call.name).open++
  }

  /** The last thing recorded on the way to a call's outcome. */
  lastNote(key: string): Entry | undefined {
    return this.#earlier?.notes.get(key)
  }

  committed(key: string, outcome: Outcome): void {
    this.#outcomes.push({ key, outcome })
  }

  /** False if no outcome is in line, or the workflow has not asked for the next one. */
  deliverNext(): boolean {
    const next = this.#outcomes[this.#delivered]
    const call = next && this.#open.get(next.key)
    if (!call) return false
    // The value is the workflow's from here on; a long run must not keep them all twice.
    delete this.#outcomes[this.#delivered++]
    this.#open.delete(call.key)
    this.#usesOf(call.kind, call.name).open--
    call.settle?.(next.outcome)
    return true
  }

  /** A recorded call that the workflow has not made. Nothing new may start while there is one. */
  get missing(): Entry | undefined {
    const unasked = this.#earlier?.unasked
    return unasked?.size ? unasked.values().next().value : undefined
  }

  /** Calls whose outcome the workflow has not been given. */
  get open(): Call[] {
    return [...this.#open.values()]
  }

  get hasUnlaunched(): boolean {
    return this.#unlaunched.length > 0 || this.#draws.length > 0
  }

  /** Values of `now` and `random` that are not yet in the journal. */
  takeDraws(): Call[] {
    return this.#draws.splice(0)
  }

  takeUnlaunched(): Call[] {
    const calls = this.#unlaunched
    if (calls.length > 0) this.#unlaunched = []
    return calls
  }

  #usesOf(kind: EntryKind, name: string): { count: number; open: number } {
    const key = entryKey({ kind, step: name })
    let uses = this.#uses.get(key)
    if (!uses) {
      uses = { count: 0, open: 0 }
      this.#uses.set(key, uses)
    }
    return uses
  }
}

function notUnique(which: string, name: string): CertezaError {
  return new CertezaError(
    'invalid_option',
    `${which} are both named "${name}". Give each its own name, such as \`${name}:\${id}\`.`,
  )
}
