import { z } from 'zod'
import { credentialOf } from '../access/credentials.ts'
import { READERS } from '../access/roles.ts'
import { type Route, route } from '../route.ts'
import { text } from '../schemas/common.ts'
import { hashOf } from '../secrets.ts'
import { checkTypes } from './event.ts'
import { CHANGE, hubOf } from './hub.ts'

// The second stops nginx from holding events back.
const HEADERS = { 'content-type': 'text/event-stream', 'x-accel-buffering': 'no' }

export const streamRoute: Route = route({
  id: 'streamEvents',
  method: 'get',
  path: '/stream',
  summary: 'Follow events as they happen',
  description:
    'Server-sent events: those that subscriptions get, and `change`, whose `topics` say what to ' +
    'read again. Nothing is kept for a client that is away.',
  roles: READERS,
  query: z.object({
    events: text(2000).optional().meta({ description: 'Types, with commas between. Default: all' }),
  }),
  response: 'text/event-stream',
  async handle({ host, tenant, query, raw, baseUrl, stillAllowed, hangUp }) {
    const known = [...host.events, CHANGE]
    const types = checkTypes('malformed', query.events?.split(',') ?? known, known)
    // Nobody would read or cancel the body of an answer to HEAD.
    if (raw.method === 'HEAD') return new Response(null, { headers: HEADERS })
    const { kind, secret } = credentialOf(raw, baseUrl)
    const credential = hashOf(`${kind} ${secret}`)
    const stream = await hubOf(host).open({ tenant, types, credential, stillAllowed, hangUp })
    if (raw.signal.aborted) stream.end()
    else raw.signal.addEventListener('abort', () => stream.end())
    return new Response(stream.body, { headers: HEADERS })
  },
})
