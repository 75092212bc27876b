import { text } from 'node:stream/consumers'
import { expect, onTestFinished } from 'vitest'
import { startStripe } from '../../examples/order/stand-ins/stripe.ts'
import { HttpClient } from '../../src/engine/effects/fetch.ts'
import { listen } from '../support/listen.ts'

/** A server that gives its test the raw response, so that it can answer badly. */
export async function receiver(answer) {
  const calls = []
  const base = await listen(async (request, response) => {
    const { method, url, headers } = request
    const call = { method, url, headers, body: await text(request) }
    calls.push(call)
    answer(response, call)
  })
  return { url: base, calls }
}

export function json(response, status, body, headers = {}) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers })
  response.end(JSON.stringify(body))
}

export async function stripeStandIn() {
  const stripe = await startStripe()
  onTestFinished(stripe.close)
  return stripe
}

/** One send or lookup, called as the engine calls it. */
function call(method) {
  return async (effect, input = undefined, key = 'key-1') => {
    const client = new HttpClient()
    const abortSignal = new AbortController().signal
    const { fetch } = client.wire({ abortSignal, mayLeave: () => true })
    try {
      return await effect.options[method](input, { key, tenant: 'acme', fetch, abortSignal })
    } finally {
      await client.close()
    }
  }
}

export const send = call('send')
export const lookUp = call('lookup')
export const failure = (promise) => promise.then(expect.unreachable, (error) => error)

/** Waits until one of the engine's effects is in this state, and gives it. */
export async function untilEffect(engine, state) {
  const find = async () => (await engine.effects.list()).items.find((each) => each.state === state)
  await expect.poll(find).toBeDefined()
  return find()
}
