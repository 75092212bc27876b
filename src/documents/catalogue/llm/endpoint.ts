import { checkUrl } from '../../../connectors/request.ts'
import { checkName, checkOptions } from '../../../core/options.ts'
import { type Capacity, CertezaError, capacity, type Duration } from '../../../index.ts'

/** An OpenAI-compatible endpoint. It is the installation's, so that no pipeline holds a key. */
export interface ModelOptions {
  /** The API's base, such as `https://api.openai.com/v1`. */
  url: string | URL
  /** Sent as a bearer token. */
  apiKey?: string
  /** The model of a step that names none. */
  name: string
  /** How many calls may be under way at once, across all workers. Default 4. */
  slots?: number
  /** How many calls may begin in any window of length `per`. */
  rate?: { count: number; per: Duration }
}

export interface Endpoint {
  url: URL
  headers: Record<string, string>
  name: string
  capacity: Capacity
}

const PATH = '/chat/completions'

export function toEndpoint(options: ModelOptions): Endpoint {
  checkOptions('model', options, ['url', 'apiKey', 'name', 'slots', 'rate'])
  const { apiKey, name, slots = 4, rate } = options
  const url = checkUrl("The model's URL", options.url)
  const base = url.pathname.replace(/\/+$/, '')
  url.pathname = base.endsWith(PATH) ? base : base + PATH
  return {
    url,
    headers: {
      'content-type': 'application/json',
      ...(apiKey !== undefined && { authorization: `Bearer ${checkKey(apiKey)}` }),
    },
    name: checkName("The model's name", name),
    capacity: capacity({ name: 'documents.model', slots, rate }),
  }
}

/** Its error does not quote it. A key that is read from a file often ends in a line break. */
function checkKey(apiKey: string): string {
  const key = typeof apiKey === 'string' ? apiKey.trim() : ''
  if (/^[!-~]+$/.test(key)) return key
  throw new CertezaError(
    'invalid_option',
    "The model's API key cannot be used. Give the key alone, without spaces or accents, or leave it out.",
  )
}
