import { Readable } from 'node:stream'
import { z } from 'zod'
import { show } from '../../core/errors.ts'
import { suggestion } from '../../core/options.ts'
import type { Input, Route } from '../route.ts'
import { Name } from '../schemas/common.ts'
import {
  checkDeclaredLength,
  LARGEST_JSON,
  LARGEST_UPLOAD,
  mediaTypeOf,
  readJson,
  uploadOf,
} from './body.ts'
import { type FieldError, Problem } from './problem.ts'

const MOST_ERRORS = 20
const NO_QUERY = z.object({})
const NO_FIELDS = z.strictObject({})
const Params = z.record(z.string(), Name)

export interface Checked extends Pick<Input, 'query' | 'body' | 'upload'> {
  params: Record<string, string>
  /** What tells this request's body from another's. An upload must have been read first. */
  content(): unknown
}

export function checkParams(params: Record<string, string>): Record<string, string> {
  return check('The path', 'malformed', Params, params)
}

export async function readInput(
  route: Route,
  request: Request,
  params: Record<string, string>,
): Promise<Checked> {
  checkEscapes(route, request)
  const query = check('The query', 'malformed', route.query ?? NO_QUERY, queryOf(route, request))
  if (route.upload) {
    const { types, limit = LARGEST_UPLOAD } = route.upload
    if (!types.includes('*/*') && !types.includes(mediaTypeOf(request) ?? '')) {
      throw new Problem('unsupported_type', `Send the body as ${types.join(' or ')}.`)
    }
    const { stream, digest } = uploadOf(request, limit)
    return { params, query, body: undefined, upload: stream, content: digest }
  }
  checkDeclaredLength(request.headers, LARGEST_JSON)
  // What outside systems send is not theirs to change, so only our own callers are held to more.
  const isTenants = 'roles' in route
  const schema = route.body ?? (isTenants && route.method !== 'get' ? NO_FIELDS : undefined)
  const json = schema && (await readJson(request, isTenants ? Number.MAX_SAFE_INTEGER : undefined))
  const checked = schema && check('The body', 'invalid', schema, json)
  const body = route.body && checked
  return { params, query, body, upload: Readable.from([]), content: () => json }
}

/** Left alone, a broken escape would be read as some other name. */
function checkEscapes(route: Route, { url }: Request): void {
  const { pathname, search } = new URL(url)
  try {
    decodeURIComponent('roles' in route ? pathname + search : pathname)
  } catch {
    throw new Problem('malformed', 'The URL has a % that does not begin UTF-8. Write % as %25.')
  }
}

/** A mistyped filter is refused, since ignoring it would answer another question. */
function queryOf(route: Route, { url }: Request): Record<string, string> {
  const given = new URL(url).searchParams
  const known = Object.keys(route.query?.shape ?? {})
  for (const field of given.keys()) {
    const message = known.includes(field)
      ? given.getAll(field).length > 1 && 'It is given more than once.'
      : // Outside systems add parameters of their own to the URLs that they call.
        'roles' in route && `This route has no such parameter.${suggestion(field, known)}`
    if (message) {
      throw new Problem('malformed', `The query is not valid. ${show(field)}: ${message}`, [
        { field, message },
      ])
    }
  }
  return Object.fromEntries([...given].filter(([, value]) => value !== ''))
}

export function check<Schema extends z.ZodType>(
  what: string,
  code: 'malformed' | 'invalid',
  schema: Schema,
  value: unknown,
): z.output<Schema> {
  const result = schema.safeParse(value)
  if (result.success) return result.data
  const errors = result.error.issues
    .slice(0, MOST_ERRORS)
    .flatMap((issue) => fieldErrors(issue, []))
    .slice(0, MOST_ERRORS)
  const causes = errors.map(({ field, message }) => (field ? `${field}: ${message}` : message))
  throw new Problem(code, `${what} is not valid. ${causes.join('; ')}`, errors)
}

function fieldErrors(issue: z.core.$ZodIssue, above: PropertyKey[]): FieldError[] {
  const path = [...above, ...issue.path]
  const at = (...more: string[]): string => [...path, ...more].map(String).join('.').slice(0, 300)
  const { code, message } = issue
  if (issue.code === 'unrecognized_keys') {
    return issue.keys.map((key) => ({ field: at(key), code, message: 'There is no such field' }))
  }
  if (issue.code === 'invalid_union') {
    // Of "this or that", the alternative that at least has the right type says the most.
    const near = issue.errors.find(
      (issues) => !issues.some(({ code, path }) => code === 'invalid_type' && path.length === 0),
    )
    if (near) return near.slice(0, MOST_ERRORS).flatMap((inner) => fieldErrors(inner, path))
  }
  return [{ field: at(), code, message }]
}
