// What the generated tests cannot work out from /openapi.json.
import { expect } from 'vitest'
import { textPdf } from '../../documents/files.ts'
import { startOrder, startReview } from '../support.ts'

const HOTEL = { name: 'Mar Azul', timeZone: 'UTC', language: 'en', from: 'hola@marazul.example' }
const ARRIVAL = { type: 'arrived', property: 'sample', guest: { id: 'sample' } }

const CSV = 'reservation id,email,arrival,departure\nR1,guest@mail.example,2030-01-20,2030-01-22\n'

const PIPELINE = { types: [{ id: 'invoice', keywords: ['invoice'] }] }

/** The boundary of every form here. */
export const FORM_TYPE = 'multipart/form-data; boundary=part'
const part = (disposition) => `--part\r\nContent-Disposition: form-data; ${disposition}\r\n\r\n`
const UPLOAD = Buffer.concat([
  Buffer.from(part('name="file"; filename="scan.pdf"')),
  await textPdf([['Invoice']]),
  Buffer.from('\r\n--part--\r\n'),
])

const journeyTo = (receiver) => ({
  ...{ name: 'Welcome', property: 'sample', trigger: { event: 'arrived' } },
  steps: [
    { id: 'pause', type: 'wait', for: '30d' },
    { id: 'sample', type: 'webhook', url: `${receiver}/hook` },
  ],
})

/** Each makes one thing in a tenant, and gives its id. Where a PUT or POST makes it, none is needed. */
export const SEEDS = {
  '/effects/{id}': async ({ api }) => (await startOrder(api, { state: 'needs_person' })).id,
  '/runs/{id}': async ({ api }) => (await startReview(api)).runId,
  '/tasks/{id}': async ({ api }) => (await startReview(api)).id,
  '/schedules/{name}': async ({ client }) =>
    (await client.schedules.set({ name: 'yearly', workflow: 'scan', cron: '0 0 1 1 *' })).name,
  '/capacities/{name}': async ({ client }) => {
    await client.result((await client.start('scan')).id)
    return 'scanner'
  },
  '/pipelines/{id}': async ({ api }) => (await api.ok('PUT', '/pipelines/sample', PIPELINE)).id,
  '/documents/{id}': async ({ api, client }) => {
    const headers = { 'content-type': FORM_TYPE }
    const { id, runId } = await api.ok('POST', '/documents?pipeline=sample', UPLOAD, headers)
    await client.result(runId)
    return id
  },
  '/documents/{id}/sections/{section}': () => '1',
  '/documents/{id}/pages/{page}': () => '1',
  '/documents/{id}/files/{file}': () => '1',
  '/journeys/{id}': async ({ api, receiver }) => {
    await api.ok('PUT', '/properties/sample', HOTEL)
    await api.ok('PUT', '/channels/sample', { type: 'webhook', default: true })
    await api.ok('PUT', '/journeys/sample', journeyTo(receiver))
    await api.ok('POST', '/journeys/sample/publish')
    return 'sample'
  },
  '/enrollments/{id}': async ({ api }) => {
    await api.ok('POST', '/events', ARRIVAL)
    return (await api.ok('GET', '/journeys/sample/enrollments')).items[0].id
  },
  '/imports/{id}': async ({ api }) =>
    (
      await api.ok('POST', '/imports?property=sample&preview=true', CSV, {
        'content-type': 'text/csv',
      })
    ).id,
  '/subscriptions/{id}/deliveries/{webhookId}': async ({ api, receiver }) => {
    // An event that no later seed raises, or its delivery would go on changing.
    await api.ok('PUT', '/subscriptions/sample', { url: receiver, events: ['dossier.verdict'] })
    const { webhookId } = await api.ok('POST', '/subscriptions/sample/test')
    await expect
      .poll(async () => (await api.ok('GET', '/subscriptions/sample/deliveries')).items)
      .toMatchObject([{ status: 'delivered' }])
    return webhookId
  },
  '/dossiers/{id}/requests/{request}': async ({ api }) => {
    await api.ok('PUT', '/dossier-types/sample', {})
    await api.ok('PUT', '/dossiers/sample', { type: 'sample' })
    return (await api.ok('POST', '/dossiers/sample/requests', { type: 'payslip' })).id
  },
  '/guests/{id}': async ({ api }) => (await api.ok('GET', '/guests')).items[0].id,
}

/** Parameters for which any word will do. */
export const GENERIC = ['/runs/{id}/signals/{name}']

/** Things that all tenants share, of which each sees its own part. */
export const SHARED = ['/capacities/{name}']

/** Routes that name a thing in their body, and not in their path. */
export const IDS_IN_BODY = ['POST /effects/reports', 'POST /journeys/publish']

/** Bodies that must name something real, or that a schema checks in code. */
export const BODIES = {
  'POST /runs': () => ({ workflow: 'scan' }),
  'POST /tasks/{id}/decision': () => ({ choice: 'accept' }),
  'POST /effects/reports': ({ ids }) => ({ name: 'ship', key: ids.get('/effects/{id}') }),
  'PUT /properties/{id}': () => HOTEL,
  'PUT /journeys/{id}': ({ receiver }) => journeyTo(receiver),
  'POST /imports': () => CSV,
  'PUT /sources/{id}': () => ({
    name: 'Front desk',
    webhook: { reservationId: 'id', property: 'hotel' },
    fields: { arrival: 'arrival', departure: 'departure', email: 'email' },
  }),
  'PUT /pipelines/{id}': () => PIPELINE,
  'POST /pipelines/trials': () =>
    Buffer.concat([Buffer.from(`${part('name="pipeline"')}{}\r\n`), UPLOAD]),
  'POST /documents': () => UPLOAD,
  'POST /documents/{id}/replace': () => UPLOAD,
  'POST /documents/{id}/reprocess': () => ({}),
  'POST /documents/{id}/sections/{section}/corrections': () => ({ type: 'invoice' }),
  'POST /events': () => ARRIVAL,
  'POST /dossiers/{id}/requests': () => ({ type: 'payslip' }),
  // The other kinds would be tested against a provider.
  'PUT /channels/{id}': () => ({ type: 'webhook' }),
  'PUT /subscriptions/{id}': ({ receiver }) => ({ url: `${receiver}/hook`, events: ['run.ended'] }),
}
