import { z } from 'zod'
import type { EffectInfo } from '../../index.ts'
import { OPERATORS, READERS } from '../access/roles.ts'
import { restoreLike } from '../http/json.ts'
import { checking } from '../http/problem.ts'
import { type Route, route } from '../route.ts'
import {
  Flag,
  filledText,
  Id,
  Instant,
  mapPage,
  Name,
  Note,
  PageQuery,
  pageOf,
  Value,
  withNulls,
} from '../schemas/common.ts'
import { Certainty, Effect, EffectState, EffectStats } from '../schemas/effects.ts'

const shown = (effect: EffectInfo): EffectInfo => withNulls(effect, 'input', 'result')

const Acting = z.strictObject({
  note: Note.optional(),
  revision: z.int32().min(0).optional().meta({
    description: "The effect's revision as the person saw it. If it has moved, the answer is 409.",
  }),
})
const Reasoned = Acting.extend({ note: Note.min(1, 'Give the reason') })
const proof = { reference: filledText(1000).optional(), result: Value.optional() }

const PLAIN_ACTIONS = [
  ['recover', 'recover', Acting, 'Check the same operation now. It cannot duplicate'],
  [
    'declareNotStarted',
    'declare-not-started',
    Acting,
    'Say that it did not happen, so that it is sent again. A wrong check duplicates',
  ],
  [
    'authorizeNew',
    'authorize-new',
    Reasoned,
    'Create another operation, and give it. It duplicates if the first one happened',
  ],
  ['abandon', 'abandon', Acting, 'Close it unsettled'],
] as const

export const effectRoutes: Route[] = [
  route({
    id: 'listEffects',
    method: 'get',
    path: '/effects',
    summary: 'List effects, newest first',
    roles: READERS,
    query: PageQuery.extend({
      name: Name.optional(),
      runId: Id.optional(),
      certainty: Certainty.optional(),
      state: EffectState.optional(),
      unresolved: Flag.optional(),
    }),
    response: pageOf(Effect),
    handle: async ({ client, query }) => mapPage(await client.effects.list(query), shown),
  }),
  route({
    id: 'getEffectStats',
    method: 'get',
    path: '/effects/stats',
    summary: 'Count effects, doubts and duplicates by name',
    roles: READERS,
    query: z.object({ since: Instant.optional() }),
    response: pageOf(EffectStats),
    handle: async ({ client, query }) => ({ items: await client.effects.stats(query), next: null }),
  }),
  route({
    id: 'getEffect',
    method: 'get',
    path: '/effects/{id}',
    summary: 'Read an effect',
    roles: READERS,
    response: Effect,
    handle: async ({ client, params }) => shown(await client.effects.get(params.id)),
  }),
  ...PLAIN_ACTIONS.map(([action, word, body, summary]) =>
    route({
      id: `${action}Effect`,
      method: 'post',
      path: `/effects/{id}/${word}`,
      summary,
      roles: OPERATORS,
      body,
      response: Effect,
      handle: async ({ client, params, body, caller }) =>
        shown(await client.effects[action](params.id, { ...body, by: caller.name })),
    }),
  ),
  route({
    id: 'confirmEffect',
    method: 'post',
    path: '/effects/{id}/confirm',
    summary: 'Say that it happened. Its run goes on with `result`',
    roles: OPERATORS,
    body: Acting.extend(proof),
    response: Effect,
    async handle({ client, params, body, caller }) {
      const confirming = client.effects.confirm(params.id, { ...body, by: caller.name })
      return shown(await checking('result', confirming))
    },
  }),
  route({
    id: 'correctEffect',
    method: 'post',
    path: '/effects/{id}/correct',
    summary: 'Send another input in place of one that was rejected, and give the new effect',
    description: 'A field that held a date, a big integer or bytes is read as one again.',
    roles: OPERATORS,
    body: Acting.extend({ input: Value.refine((input) => input !== undefined, 'Give it') }),
    response: Effect,
    async handle({ client, params, body, caller }) {
      const input = restoreLike((await client.effects.get(params.id)).input, body.input)
      return shown(await client.effects.correct(params.id, { ...body, input, by: caller.name }))
    },
  }),
  route({
    id: 'reportEffect',
    method: 'post',
    path: '/effects/reports',
    summary: "Confirm an effect on its receiver's word",
    roles: OPERATORS,
    body: z.strictObject({ name: Name, key: Name, ...proof }),
    response: Effect,
    handle: async ({ client, body }) =>
      shown(await checking('result', client.effects.report(body))),
  }),
]
