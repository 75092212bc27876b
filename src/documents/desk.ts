import { type Capacity, capacity } from '../index.ts'
import type { Host } from '../server/module.ts'
import { builtInEntries } from './catalogue/built-in.ts'
import { Catalogue } from './catalogue/catalogue.ts'
import type { Entry } from './catalogue/entry.ts'
import { type PaidEffect, paidEffect } from './catalogue/paid.ts'
import { createReader } from './reading/reader.ts'
import type { Reader } from './reading/types.ts'
import { Content } from './store/contents.ts'

export interface DeskOptions {
  entries: readonly Entry[]
  processes: number | undefined
  slots: number | undefined
}

const desks = new WeakMap<Host, Desk>()

/** What one server's routes and workflows read documents with. */
export class Desk {
  readonly host: Host
  readonly reader: Reader
  readonly parsing: Capacity
  readonly catalogue: Catalogue
  /** By the name of their entry. */
  readonly effects = new Map<string, PaidEffect>()

  constructor(host: Host, { entries, processes, slots }: DeskOptions) {
    this.host = host
    this.reader = createReader({ processes })
    const line = (name: string): Capacity =>
      capacity({ name, slots: slots ?? this.reader.processes })
    this.parsing = line('documents.parsing')
    const builtIn = builtInEntries({ parsing: this.parsing, ocr: line('documents.ocr') })
    this.catalogue = new Catalogue([...builtIn, ...entries])
    for (const entry of entries) {
      if (entry.paid) this.effects.set(entry.name, paidEffect(entry, entry.paid, this.content))
    }
    desks.set(host, this)
  }

  readonly content = (tenant: string, id: string): Content => {
    const { database, engine } = this.host
    return new Content(id, {
      sql: database,
      blobs: engine.tenant(tenant).blobs,
      reader: this.reader,
    })
  }
}

export function deskOf(host: Host): Desk {
  return desks.get(host) as Desk
}
