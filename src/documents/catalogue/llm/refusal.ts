import { usualMeaning } from '../../../connectors/http-status.ts'
import { type Reply, retryAfterMs } from '../../../connectors/reply.ts'
import { NoCapacity, NotStarted, Rejected } from '../../../index.ts'

// Sources: the error codes guide at platform.openai.com, openai/openai-python for the order of the
// two headers, and the errors that vLLM, Ollama and llama.cpp's server give.

const KEY = 'Check CERTEZA_MODEL_KEY (model.apiKey), and that it may use this model.'
const PLACE =
  "Check the model's name (the step's \"model\", else CERTEZA_MODEL), and that CERTEZA_MODEL_URL (model.url) is the API's base, which mostly ends in /v1."
const MOVED = 'Set CERTEZA_MODEL_URL (model.url) to the address that it redirects to.'
const CREDIT = "The account has no credit left. Add some, or raise the account's limit."
const SIZE = 'The text is more than the model takes at once. Lower the step\'s "maxCharacters".'
const REQUEST =
  'Check that the step\'s "model", else CERTEZA_MODEL, is a chat model, and that "maxCharacters" fits its context.'

/** Errors quote prompts and keys, in any field. So only these codes are ever repeated. */
const CODES = new Map<unknown, string | undefined>([
  ['insufficient_quota', CREDIT],
  ['context_length_exceeded', SIZE],
  ['exceed_context_size_error', SIZE],
  ['invalid_api_key', KEY],
  ['model_not_found', PLACE],
  ['content_filter', "The provider's filter refused the text. Use a pipeline without this step."],
  ['rate_limit_exceeded', undefined],
  ['unsupported_value', undefined],
  ['invalid_request_error', undefined],
  ['overloaded_error', undefined],
  ['unavailable_error', undefined],
  ['server_error', undefined],
])

const STATUSES: Record<number, string> = {
  ...{ 301: MOVED, 302: MOVED, 307: MOVED, 308: MOVED },
  ...{ 401: KEY, 402: CREDIT, 403: KEY, 404: PLACE, 405: PLACE, 413: SIZE },
}

/** Busy, or still loading the model. A gateway that has lost an answer gives 502 or 504. */
const BUSY = new Set([503, 529])
const LONGEST_WAIT_MS = 24 * 3_600_000

/** The error that tells the engine what an answer other than a success proves. */
export function refusalOf(reply: Reply): Error {
  const { status, headers } = reply
  const { message, ...error } = errorIn(reply.body)
  const code = [error.code, error.type].find((each) => CODES.has(each))
  const answered = `The model's endpoint answered ${status}${code ? ` (${code})` : ''}.`
  // A request that alone is over the limit of tokens a minute would hold the line for ever.
  const neverFits = typeof message === 'string' && message.startsWith('Request too large')
  const remedy = neverFits ? SIZE : (CODES.get(code) ?? STATUSES[status])
  const meaning = usualMeaning(reply)
  if (remedy && status < 500) return new Rejected(`${answered} ${remedy}`)
  if (meaning === 'rejected') return new Rejected(`${answered} ${REQUEST}`)
  const retryAfter = waitMs(headers)
  if (status === 429) return new NoCapacity({ retryAfter })
  if (meaning === 'not_started' || BUSY.has(status)) {
    return new NotStarted(`${answered} It is busy or starting. Try again later.`, { retryAfter })
  }
  return new Error(`${answered} The call may have been charged.`)
}

/** Older vLLM gives the error bare, Gemini puts it in an array, and Ollama's may be text alone. */
function errorIn(body: Reply['body']): { code?: unknown; type?: unknown; message?: unknown } {
  const first = Array.isArray(body) ? body[0] : body
  return Object(first?.error ?? first)
}

function waitMs(headers: Headers): number | undefined {
  const exact = headers.get('retry-after-ms') ?? ''
  return /^\d+(\.\d+)?$/.test(exact)
    ? Math.min(Number(exact), LONGEST_WAIT_MS)
    : retryAfterMs(headers)
}
