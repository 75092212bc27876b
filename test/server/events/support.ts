import { effect, workflow } from 'certeza'
import { Webhook } from 'standardwebhooks'
import { onTestFinished } from 'vitest'
import { receiver } from '../../connectors/support.ts'
import { serve } from '../../support/server.ts'

const blind = effect({
  name: 'ship',
  send: async () => {
    throw new Error('The reply was lost')
  },
})

export const greet = workflow({ name: 'greet' }, (ctx, name) =>
  ctx.step(
    'greet',
    () => {
      if (name === 'nobody') throw new Error('No such guest')
      return `Hello, ${name}`
    },
    { retry: { attempts: 1 } },
  ),
)
export const review = workflow({ name: 'review' }, (ctx, payload) =>
  ctx.ask('approve', { title: 'Approve?', choices: ['yes'], payload }),
)
export const ship = workflow({ name: 'ship' }, (ctx, input) => ctx.effect('it', blind, input))
export const flows = { workflows: [greet, review, ship], effects: [blind] }

/** Serves `engine`, whose tenant `acme` subscribes a receiver that answers as `answer` says. */
export async function subscribed(
  engine,
  events,
  answer = (response) => response.end(),
  options = {},
) {
  const served = await serve(engine, options)
  const { url, calls } = await receiver(answer)
  const { secret } = await served.api.ok('PUT', '/subscriptions/crm', { url, events })
  return {
    ...served,
    calls,
    secret,
    target: url,
    acme: engine.tenant('acme'),
    /** What has arrived, each checked by the standard's own library. */
    received: (key = secret) =>
      calls.map(({ body, headers }) => new Webhook(key).verify(body, headers)),
    deliveries: async (query = '') =>
      (await served.api.ok('GET', `/subscriptions/crm/deliveries${query}`)).items,
  }
}

/** Opens a stream, and collects its events as `{ type, data }` until it ends. */
export async function follow(
  { base, key },
  query = '',
  headers = { authorization: `Bearer ${key}` },
) {
  const stop = new AbortController()
  onTestFinished(() => stop.abort())
  const response = await fetch(`${base}/stream${query}`, { headers, signal: stop.signal })
  const seen = { response, events: [], comments: 0, hasEnded: false, leave: () => stop.abort() }
  async function read() {
    let rest = ''
    for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
      const blocks = (rest + text).split('\n\n')
      rest = blocks.pop()
      for (const block of blocks) {
        const [, type, data] = /^event: (.+)\ndata: (.+)$/.exec(block) ?? []
        if (type) seen.events.push({ type, data: JSON.parse(data) })
        else seen.comments++
      }
    }
    seen.hasEnded = true
  }
  read().catch(() => {})
  const of = (wanted) => seen.events.filter(({ type }) => type === wanted).map(({ data }) => data)
  return Object.assign(seen, { of, topics: () => of('change').flatMap(({ topics }) => topics) })
}
