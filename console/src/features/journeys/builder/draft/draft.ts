import { Problem } from '../../../../api/problem.ts'
import type { Definition, Journey } from '../../model/types.ts'
import { isSame } from '../model/changes.ts'
import { type History, record, redo, startHistory, undo } from '../model/history.ts'

/** Work that the server does not have yet, and the revision that it was made from. */
export interface Unsaved {
  journey: Definition
  revision: number
}

export interface DraftPorts {
  save: (unsaved: Unsaved) => Promise<Journey>
  read: () => Promise<Journey>
  /** Keeps unsaved work through a reload, or forgets it. */
  keep: (unsaved: Unsaved | undefined) => void
}

export interface DraftState {
  history: History<Definition>
  saved: Definition
  revision: number
  error?: Error
  /** What somebody else saved while there was unsaved work here. Saving waits for a choice. */
  theirs?: Journey
}

const PAUSE_MS = 600
const AGAIN_MS = 4000

/** The journey being edited. It saves itself, one request at a time, and never over another's work. */
export class Draft {
  state: DraftState
  readonly #ports: DraftPorts
  readonly #listeners = new Set<() => void>()
  #timer?: ReturnType<typeof setTimeout>
  #saving?: Promise<void>
  /** Sent with no answer, so any of them may be what the server now has. */
  #unanswered: Definition[] = []

  constructor(stored: Journey, ports: DraftPorts, kept?: Unsaved) {
    this.#ports = ports
    const { draft, revision } = stored
    this.state = { history: startHistory(draft), saved: draft, revision }
    if (!kept || isSame(kept.journey, draft)) return
    this.state.history = record(this.state.history, kept.journey)
    this.state.revision = kept.revision
    if (kept.revision < revision) this.state.theirs = stored
  }

  get isSaved(): boolean {
    const { history, saved, theirs } = this.state
    return history.present === saved && !theirs && !this.#saving && this.#unanswered.length === 0
  }

  subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener)
    return () => this.#listeners.delete(listener)
  }

  /** `field` names what is being typed into, so that a word is one thing to undo. */
  edit = (change: (journey: Definition) => Definition, field?: string): void => {
    const { history } = this.state
    const typing = field ? { field, atMs: Date.now() } : undefined
    this.#change({ history: record(history, change(history.present), typing) })
  }

  undo = (): void => this.#change({ history: undo(this.state.history) })
  redo = (): void => this.#change({ history: redo(this.state.history) })

  /** Takes in what the server has. Returns true if that replaced what was shown. */
  receive(stored: Journey): boolean {
    const { draft, revision } = stored
    const { history, theirs } = this.state
    if (this.#saving || revision <= (theirs ?? this.state).revision) return false
    if (this.isSaved) {
      // Undoing past their work would overwrite it unseen.
      this.#set({ history: startHistory(draft), saved: draft, revision })
      return true
    }
    const mine = [history.present, ...this.#unanswered].find((each) => isSame(each, draft))
    this.#unanswered = []
    if (mine) this.#change({ saved: mine, revision, theirs: undefined, error: undefined })
    else this.#set({ theirs: stored, error: undefined })
    return false
  }

  /** Whichever version is dropped, Undo brings it back. */
  resolve(keep: 'mine' | 'theirs'): void {
    const { theirs, history } = this.state
    if (!theirs) return
    const { draft, revision } = theirs
    const taken = record(history, draft)
    const next = keep === 'theirs' ? taken : record(taken, history.present)
    this.#change({ history: next, saved: draft, revision, theirs: undefined })
  }

  /** Saves now, and says whether the server has everything. */
  flush = async (): Promise<boolean> => {
    clearTimeout(this.#timer)
    while (!this.isSaved && !this.state.theirs) {
      await (this.#saving ?? this.#save())
      if (this.state.error) break
    }
    this.#set({})
    return this.isSaved
  }

  async #save(): Promise<void> {
    const { history, revision } = this.state
    const journey = history.present
    let newer: Journey | undefined
    this.#saving = this.#ports
      .save({ journey, revision })
      .then((stored) => {
        this.#unanswered = []
        this.#set({ saved: journey, revision: stored.revision, error: undefined })
      })
      .catch(async (error: Error) => {
        const refused = error instanceof Problem && error.refused && error.status !== 429
        if (!refused) this.#unanswered = [...new Set([...this.#unanswered, journey])]
        const conflict = error instanceof Problem && error.status === 409
        if (conflict) newer = await this.#ports.read().catch(() => undefined)
        if (!refused && this.#listeners.size > 0) this.#saveIn(AGAIN_MS)
        this.#set({ error })
      })
      .finally(() => {
        this.#saving = undefined
        if (newer) this.receive(newer)
      })
    await this.#saving
  }

  #saveIn(ms: number): void {
    clearTimeout(this.#timer)
    this.#timer = setTimeout(this.flush, ms)
  }

  #change(changes: Partial<DraftState>): void {
    this.#set(changes)
    this.#saveIn(PAUSE_MS)
  }

  #set(changes: Partial<DraftState>): void {
    this.state = { ...this.state, ...changes }
    const { history, revision } = this.state
    if (this.isSaved) this.state.error = undefined
    this.#ports.keep(this.isSaved ? undefined : { journey: history.present, revision })
    for (const listener of this.#listeners) listener()
  }
}
