import type { AddressGuard } from '../engine/effects/guard.ts'
import type { Effect, Engine, Workflow } from '../index.ts'
import type { Database } from '../store/database.ts'
import type { Migrations } from '../store/migrate.ts'
import type { Access } from './access/access.ts'
import type { Logger } from './log.ts'
import type { Route, Store } from './route.ts'
import type { Secrets } from './secrets.ts'

/** What a server lends to its routes and modules. */
export interface Host {
  engine: Pick<Engine, 'tenant'>
  /** For a module's own tables. The engine's are reached through `engine`. */
  database: Database
  /** One transaction for a module's tables and the engine's. It runs again if it loses a deadlock. */
  transaction<Result>(tenant: string, work: (store: Store) => Promise<Result>): Promise<Result>
  access: Access
  secrets: Secrets
  /** For every address that a tenant supplies. */
  guard: AddressGuard
  log: Logger
  /** With no slash at the end. */
  publicUrl: string | undefined
  /** The names of those that it was given. */
  modules: readonly string[]
  routes: readonly Route[]
  /** The types of event that modules raise. */
  events: readonly string[]
  /** The names of the modules' workflows, which only their own routes may start. */
  ownWorkflows: ReadonlySet<string>
  /** The names of the modules' effects, whose inputs no request may replace. */
  ownEffects: ReadonlySet<string>
  /** Fires when the server closes. */
  closing: AbortSignal
}

/** What a module adds to the engine. */
export interface Parts {
  workflows?: readonly Workflow[]
  effects?: readonly Effect[]
  /** Resolves once it no longer uses the database by itself. Steps may still be running. */
  close?(): Promise<void>
}

/** Tidying that every server does now and then, so several may do it at once. */
export type Chore = (host: Host) => Promise<void>

/** A part of the product that brings its own tables, workflows and routes, such as `journeys()`. */
export interface Module {
  readonly name: string
  /** @internal */
  readonly migrations?: Migrations
  /** @internal */
  readonly routes?: readonly Route[]
  /** @internal */
  readonly events?: readonly string[]
  /** @internal */
  readonly chores?: readonly Chore[]
  /**
   * Called once its tables exist.
   * @internal
   */
  open?(host: Host): Parts | Promise<Parts>
}

/** State that a module's routes and workflows share: made at first use, once for each server. */
export function perHost<State extends object>(make: (host: Host) => State): (host: Host) => State {
  const states = new WeakMap<Host, State>()
  return (host) => {
    const state = states.get(host) ?? make(host)
    states.set(host, state)
    return state
  }
}
