import { readReply } from '../../../connectors/reply.ts'
import { toError } from '../../../core/errors.ts'
import { NeverLeft } from '../../../engine/effects/fetch.ts'
import { type Answer, answerIn } from './answer.ts'
import type { Endpoint } from './endpoint.ts'
import { refusalOf } from './refusal.ts'

export interface Chat {
  model: string
  task: string
  /** It has a message to itself, so there is no delimiter for a document to forge. */
  document: string
}

/** Makes one request. An answer that is of no use is empty, since it has been paid for all the same. */
export async function ask(
  { url, headers }: Endpoint,
  { model, task, document }: Chat,
  fetch: typeof globalThis.fetch,
): Promise<Answer> {
  const messages = [
    { role: 'system', content: task },
    { role: 'user', content: document },
  ]
  // Each of temperature, max_tokens and response_format is a 400 with some model or server.
  const body = JSON.stringify({ model, messages })
  const response = await fetch(url, { method: 'POST', headers, body }).catch((error: unknown) => {
    // The cause of a garbled answer holds its bytes, and causes are stored.
    throw error instanceof NeverLeft ? error : new Error(toError(error).message)
  })
  const reply = await readReply(response)
  if (!response.ok) throw refusalOf(reply)
  if (Array.isArray(reply.body?.choices)) return answerIn(reply.body.choices[0]?.message?.content)
  // Kept as a result, the page that a wrong URL serves would outlive the mending of the URL.
  throw new Error(
    reply.unreadable
      ? `The model's answer was lost: ${reply.unreadable}`
      : `The model's endpoint answered ${reply.status}, but not with a chat completion. Check CERTEZA_MODEL_URL (model.url).`,
  )
}
