import type { components, paths } from './openapi.d.ts'

/** A named schema of the OpenAPI document, such as `Schema<'Run'>`. */
export type Schema<Name extends keyof components['schemas']> = components['schemas'][Name]

export type Method = 'get' | 'post' | 'put' | 'delete'

/** A tenant's routes lose their prefix: `/runs/{id}`. The others keep it: `/v1/session`. */
type Routes = {
  [Full in keyof paths as Full extends `/v1/tenants/{tenant}${infer Rest}`
    ? Rest
    : Full]: paths[Full]
}

export type Path<M extends Method> = {
  [P in keyof Routes]: Routes[P][M] extends { responses: unknown } ? P : never
}[keyof Routes]

type Json<Message> = Message extends { content: { 'application/json': infer Value } }
  ? Value
  : undefined

export type Reply<M extends Method, P extends Path<M>> = Routes[P][M] extends {
  responses: infer Replies
}
  ? Json<Replies[keyof Replies & (200 | 201 | 202 | 204)]>
  : never

export type Body<M extends Method, P extends Path<M>> = Routes[P][M] extends {
  requestBody?: infer Message
}
  ? Json<Message>
  : undefined

export type Query<M extends Method, P extends Path<M>> = Routes[P][M] extends {
  parameters: { query?: infer Values }
}
  ? Values
  : undefined

/** One element of a list, such as `Item<'/tasks'>`. */
export type Item<P extends Path<'get'>> =
  Reply<'get', P> extends { items: (infer Element)[] } ? Element : never

type Names<P> = P extends `${string}{${infer Name}}${infer Rest}` ? Name | Names<Rest> : never

export type Parts<M extends Method, P extends Path<M>> = ([Names<P>] extends [never]
  ? { path?: undefined }
  : { path: Record<Names<P>, string | number> }) & {
  query?: Query<M, P>
  /** A file is sent as it is. */
  body?: Body<M, P> | Blob
}

/** The parts may be left out where the path has no blank to fill. */
export type PartsThen<M extends Method, P extends Path<M>, Rest extends unknown[] = []> = [
  Names<P>,
] extends [never]
  ? [parts?: Parts<M, P>, ...Rest]
  : [parts: Parts<M, P>, ...Rest]
