import { z } from 'zod'
import type { EffectInfo } from '../../index.ts'
import { OPERATORS, READERS } from '../access/roles.ts'
import { restoreLike } from '../http/json.ts'
import { checking, Problem } from '../http/problem.ts'
import type { Host } from '../module.ts'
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

function shown({ ownEffects }: Host, effect: EffectInfo): EffectInfo {
  const isOwn = ownEffects.has(effect.name)
  const actions = effect.actions.filter((action) => !isOwn || action !== 'correct')
  return withNulls({ ...effect, actions }, 'input', 'result')
}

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
    handle: async ({ host, client, query }) =>
      mapPage(await client.effects.list(query), (effect) => shown(host, effect)),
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
    handle: async ({ host, client, params }) => shown(host, await client.effects.get(params.id)),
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
      handle: async ({ host, client, params, body, caller }) =>
        shown(host, await client.effects[action](params.id, { ...body, by: caller.name })),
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
    async handle({ host, client, params, body, caller }) {
      const confirming = client.effects.confirm(params.id, { ...body, by: caller.name })
      return shown(host, await checking('result', confirming))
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
    async handle({ host, client, params, body, caller }) {
      const effect = await client.effects.get(params.id)
      // The service would sign whatever it was given, and send it with the admin's credentials.
      if (host.ownEffects.has(effect.name)) {
        throw new Problem(
          'conflict',
          `The input of "${effect.name}" is the service's own, and cannot be corrected. ` +
            'Mend the cause, and send it again from where it was set up.',
        )
      }
      const input = restoreLike(effect.input, body.input)
      return shown(
        host,
        await client.effects.correct(params.id, { ...body, input, by: caller.name }),
      )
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
    handle: async ({ host, client, body, caller }) =>
      shown(host, await checking('result', client.effects.report({ ...body, by: caller.name }))),
  }),
]
