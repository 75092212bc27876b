import { z } from 'zod'
import { ADMINS, READERS } from '../../server/access/roles.ts'
import { type Route, route, type TenantInput } from '../../server/route.ts'
import { Name, text } from '../../server/schemas/common.ts'
import {
  type Journey,
  journeySchema,
  sampleSchema,
  simulationSchema,
  slug,
} from '../model/index.ts'
import { language } from '../model/values.ts'
import { checkSchema, simulate } from '../rules/index.ts'
import { sampleLetter, sendTrial, Trial, trialAddress } from '../send/trial.ts'
import { starterSchema, starters } from '../starters/index.ts'
import { readChannels } from '../store/channels.ts'
import { checkInPlace } from '../store/check.ts'
import { readJourney } from '../store/journeys.ts'
import { readProperty, type StoredProperty } from '../store/properties.ts'
import { knownVariables, renderMessage, templateVariableSchema } from '../templates/index.ts'

const unsaved = {
  journey: journeySchema.optional().meta({ description: 'Default: the saved draft' }),
}

const OneMessage = sampleSchema.extend({
  ...unsaved,
  step: slug,
  language: language.optional().meta({ description: "In place of the sample guest's" }),
})

const Message = simulationSchema.shape.items.element.shape.message
  .unwrap()
  .meta({ id: 'RenderedMessage' })

const REPEATED = {
  certainty: 'unknown',
  error: 'This test was asked for before, and was not sent again.',
  reason: null,
} as const

type Request = Pick<
  TenantInput<'{id}', unknown, { journey?: Journey }>,
  'database' | 'tenant' | 'params' | 'body'
>

async function subjectOf({
  database,
  tenant,
  params,
  body,
}: Request): Promise<{ journey: Journey; property: StoredProperty; now: Date }> {
  const journey = body.journey ?? (await readJourney(database, tenant, params.id)).draft
  const property = await readProperty(database, tenant, journey.property, 'journey.property')
  const [clock] = await database.read<{ now: Date }>('SELECT certeza.now()')
  return { journey, property, now: clock?.now as Date }
}

export const builderRoutes = (smtpUrl: string | undefined): Route[] => [
  route({
    id: 'checkJourney',
    method: 'post',
    path: '/journeys/{id}/check',
    summary: 'Find the errors that would stop publishing, and likely mistakes',
    roles: READERS,
    body: z.strictObject(unsaved),
    response: checkSchema,
    transaction: 'manual',
    handle: async (request) =>
      checkInPlace(
        request.database,
        request.tenant,
        request.params.id,
        (await subjectOf(request)).journey,
        smtpUrl,
      ),
  }),
  route({
    id: 'simulateJourney',
    method: 'post',
    path: '/journeys/{id}/simulate',
    summary: 'Show what a sample guest would get and when, sending nothing',
    roles: READERS,
    body: sampleSchema.extend(unsaved),
    response: simulationSchema,
    // The sample may be a real guest.
    secret: true,
    transaction: 'manual',
    async handle(request) {
      const { journey, property, now } = await subjectOf(request)
      return simulate(journey, property, request.body, now)
    },
  }),
  route({
    id: 'previewMessage',
    internal: true,
    method: 'post',
    path: '/journeys/{id}/preview',
    summary: 'Render one message for a sample guest',
    roles: READERS,
    body: OneMessage,
    response: Message,
    secret: true,
    transaction: 'manual',
    async handle(request) {
      const { journey, property, now } = await subjectOf(request)
      const letter = sampleLetter(journey, property, request.body, {
        now,
        baseUrl: request.baseUrl,
      })
      return renderMessage(letter.step, letter)
    },
  }),
  route({
    id: 'sendTestMessage',
    internal: true,
    method: 'post',
    path: '/journeys/{id}/test',
    summary: 'Send one message, as for a sample guest, to an address of yours',
    roles: ADMINS,
    body: OneMessage.extend({
      to: text(254)
        .trim()
        .optional()
        .meta({ description: 'An address or number. A webhook goes to its URL' }),
    }),
    response: Trial,
    transaction: 'manual',
    async handle(request) {
      const { host, database, tenant, body, baseUrl, write } = request
      const { journey, property, now } = await subjectOf(request)
      const letter = sampleLetter(journey, property, body, { now, baseUrl })
      const to = trialAddress(letter, body.to)
      const channels = await readChannels(database, tenant)
      // An Idempotency-Key is spent before the send, which no transaction could take back.
      await write(async () => REPEATED)
      return sendTrial(host, { ...letter, to, channels, smtpUrl })
    },
  }),
  route({
    id: 'listStarters',
    internal: true,
    method: 'get',
    path: '/properties/{id}/starters',
    summary: 'List ready-made journeys for a property',
    roles: READERS,
    query: z.object({ language: Name.optional().meta({ description: "Default: the property's" }) }),
    response: z.object({ items: z.array(starterSchema) }),
    async handle({ database, tenant, params, query }) {
      const { id, language } = await readProperty(database, tenant, params.id)
      return { items: starters(id, query.language ?? language) }
    },
  }),
  route({
    id: 'listTemplateVariables',
    method: 'get',
    path: '/properties/{id}/variables',
    summary: "List what a property's messages and conditions can name",
    roles: READERS,
    response: z.object({ items: z.array(templateVariableSchema) }),
    handle: async ({ database, tenant, params }) => ({
      items: knownVariables(await readProperty(database, tenant, params.id)),
    }),
  }),
]
