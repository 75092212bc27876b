import type { Readable } from 'node:stream'
import type { z } from 'zod'
import type { Client } from '../index.ts'
import type { Database } from '../store/database.ts'
import type { Caller, Role } from './access/roles.ts'
import type { Host } from './module.ts'

type ParamsOf<Path> = Path extends `${string}{${infer Name}}${infer Rest}`
  ? Record<Name, string> & ParamsOf<Rest>
  : unknown

/** What becomes `Shape` once it is written as JSON. */
export type Rich<Shape> = unknown extends Shape
  ? unknown
  : Shape extends string
    ? string extends Shape
      ? string | Date
      : Shape
    : Shape extends readonly (infer Item)[]
      ? readonly Rich<Item>[]
      : Shape extends object
        ? { [Key in keyof Shape]: Rich<Shape[Key]> }
        : Shape

/** A tenant's engine and the database, either as they are or inside one transaction. */
export interface Store {
  client: Client
  database: Database
}

export interface Input<Path = string, Query = unknown, Body = unknown> {
  host: Host
  params: ParamsOf<Path>
  query: Query
  body: Body
  /** The body of a route that has `upload`. It fails with 413 once past the route's limit. */
  upload: Readable
  raw: Request
  /** Where the caller reaches this server, with no slash at the end. */
  baseUrl: string
}

export interface TenantInput<Path = string, Query = unknown, Body = unknown, Result = unknown>
  extends Input<Path, Query, Body>,
    Store {
  tenant: string
  caller: Caller
  /** Whether the caller's key or session is still good, for a response that goes on for long. */
  stillAllowed(): Promise<boolean>
  /** Cuts the connection of such a response, unless all of it has been sent. */
  hangUp(): void
  /**
   * The one transaction of a `manual` route. Its result is the response. `content` tells this body
   * from another for an `Idempotency-Key`, where its bytes do not: a form has a random boundary.
   */
  write(work: (store: Store) => Promise<Result>, content?: unknown): Promise<Result>
}

interface Description<Path, Query, Body, Reply> {
  /** Its `operationId`. */
  id: string
  /** It serves only the console, so /openapi.json leaves it out and any release may change it. */
  internal?: true
  method: 'get' | 'post' | 'put' | 'delete'
  path: Path
  summary: string
  description?: string
  query?: Query
  body?: Body
  /** In place of `body`: bytes, streamed. The default limit is 200 MiB. `form` only describes them. */
  upload?: { types: readonly string[]; limit?: number; form?: z.ZodObject }
  /** Default 200, or 204 where there is no `response`. */
  status?: 200 | 201 | 202
  /** A schema for JSON, or the media type of a `Response` that the handler makes. */
  response?: Reply
}

type Output<Schema> = Schema extends z.ZodType ? z.output<Schema> : undefined
type ResultOf<Reply> = Reply extends z.ZodType
  ? Rich<z.output<Reply>>
  : Reply extends string
    ? Response
    : unknown
type Optional = z.ZodType | undefined

/** A route under `/v1/tenants/{tenant}`. */
export interface TenantRoute<
  Path extends string = string,
  Query extends z.ZodObject | undefined = z.ZodObject | undefined,
  Body extends Optional = Optional,
  Reply extends Optional | string = Optional | string,
> extends Description<Path, Query, Body, Reply> {
  roles: readonly Role[]
  /**
   * Unless it is a GET, a handler runs in one transaction with its `Idempotency-Key`, and runs again
   * if that loses a deadlock. It must then use its own `client` and `database`, never the host's:
   * the embedded database has one connection. `if keyed` spares the transaction where the handler's
   * one write is atomic by itself. A `manual` one does its slow work first, and then calls `write`.
   */
  transaction?: 'if keyed' | 'manual'
  /** The response holds a secret, so the copy kept for a repeat opens only for the same caller. */
  secret?: boolean
  handle(
    input: TenantInput<Path, Output<Query>, Output<Body>, ResultOf<Reply>>,
  ): Promise<ResultOf<Reply>>
}

/** A route outside any tenant. Unless it `needsKey` it is open, or has a secret of its own in its URL. */
export interface RootRoute<
  Path extends string = string,
  Query extends z.ZodObject | undefined = z.ZodObject | undefined,
  Body extends Optional = Optional,
  Reply extends Optional | string = Optional | string,
> extends Description<Path, Query, Body, Reply> {
  needsKey?: boolean
  handle(
    input: Input<Path, Output<Query>, Output<Body>> & {
      /** Null unless it `needsKey`. */
      caller: Caller | null
      /** Added to the response. */
      headers: Headers
    },
  ): Promise<ResultOf<Reply>>
}

export type Route = TenantRoute | RootRoute

export const TENANT_PATH = '/v1/tenants/{tenant}'

export function route<
  const Path extends string,
  Query extends z.ZodObject | undefined = undefined,
  Body extends Optional = undefined,
  Reply extends Optional | string = undefined,
>(definition: TenantRoute<Path, Query, Body, Reply>): Route {
  return definition as never
}

export function rootRoute<
  const Path extends string,
  Query extends z.ZodObject | undefined = undefined,
  Body extends Optional = undefined,
  Reply extends Optional | string = undefined,
>(definition: RootRoute<Path, Query, Body, Reply>): Route {
  return definition as never
}

export function fullPath(route: Route): string {
  return 'roles' in route ? TENANT_PATH + route.path : route.path
}

export function paramNames(route: Route): string[] {
  return [...fullPath(route).matchAll(/\{(\w+)\}/g)].map(([, name]) => name as string)
}

export function successStatus({ status, response }: Route): number {
  return status ?? (response === undefined ? 204 : 200)
}
