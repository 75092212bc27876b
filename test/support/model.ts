// Sources: platform.openai.com/docs/api-reference/chat and /docs/guides/error-codes.
import { json } from 'node:stream/consumers'
import { listen } from './listen.ts'

export const MODEL_KEY = 'sk-the-key-of-the-stand-in'

/** A reply that refuses as OpenAI does. Like many servers, it quotes all that it was sent. */
export const refusal =
  (status, code = null, headers = {}) =>
  (call) => ({
    status,
    headers,
    body: { error: { message: `Refused: ${JSON.stringify(call)}`, type: code, param: null, code } },
  })

/**
 * A stand-in for a chat-completions endpoint, closed after the test. Like OpenAI it knows no
 * idempotency keys. `calls` has every request with the right key, as `{ model, task, document,
 * asked, authorization }`, where `asked` is the ids that the task lists.
 *
 * Each call takes the first of `script`, or else `reply`. That is, or is a function that gives:
 *
 *   { says, finish }            a completion: `says` as it is, or an object as JSON
 *   { status, body, headers }   any other answer
 *   { raw }                     these bytes, and the line closes
 *   'drop'                      the call is charged, and the line drops
 */
export async function modelStandIn(reply) {
  const url = await listen(async (request, response) => {
    const { model, messages } = await json(request)
    const { authorization } = request.headers
    const [task, document] = messages.map(({ content }) => content)
    const asked = [...task.matchAll(/^\{"id":"([\w-]+)"/gm)].map(([, id]) => id)
    const call = { model, task, document, asked, authorization }
    let next = refusal(404)
    if (authorization !== `Bearer ${MODEL_KEY}`) next = refusal(401, 'invalid_api_key')
    else if (`${request.method} ${request.url}` === 'POST /v1/chat/completions') {
      stand.calls.push(call)
      next = stand.script.shift() ?? stand.reply
    }
    const now = typeof next === 'function' ? await next(call) : next
    if (now === 'drop') return response.destroy()
    if (now.raw) return request.socket.end(now.raw)
    const { status = 200, headers, body = completion(model, now) } = now
    const isText = typeof body === 'string'
    response
      .writeHead(status, { 'content-type': isText ? 'text/html' : 'application/json', ...headers })
      .end(isText ? body : JSON.stringify(body))
  })
  const options = { url: `${url}/v1`, apiKey: MODEL_KEY, name: 'small-1' }
  const stand = { options, reply, script: [], calls: [] }
  return stand
}

function completion(model, { says, finish = 'stop' }) {
  const content = says?.constructor === Object ? JSON.stringify(says) : says
  const message = { role: 'assistant', content, refusal: says === null ? 'I cannot help.' : null }
  return {
    ...{ id: 'chatcmpl-1', object: 'chat.completion', created: 1_800_000_000, model },
    choices: [{ index: 0, message, finish_reason: finish }],
    usage: { prompt_tokens: 100, completion_tokens: 10, total_tokens: 110 },
  }
}
