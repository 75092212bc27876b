import { expect } from 'vitest'
import { checkIn, email, groupOf, HOTEL, journey, until, wait } from '../../journeys/support.ts'

const STAY = { arrival: '2024-03-04', departure: '2024-03-08' }
const HEADER = 'Reservation Number,Name,Email,Check in Date,Check out Date,Status'
const RATED = { type: 'waitForEvent', event: 'rated', timeout: '5d' }
const GOLD = [{ field: 'guest.id', op: 'eq', value: 'branch' }]
const half = (id) => ({ percent: 50, steps: [wait(id, '1d')] })

/** What stands between the two mails of each journey. Its id is also its one guest's. */
const JOURNEYS = {
  wait: [wait('rest', '1d')],
  date: [until('last-day', 'departure', -1, '10:00')],
  event: [{ id: 'rated', ...RATED, onEvent: [email('thanks')], onTimeout: [email('remind')] }],
  timeout: [{ id: 'rated', ...RATED, onEvent: [email('thanks')], onTimeout: [email('remind')] }],
  branch: [
    {
      id: 'tier',
      type: 'branch',
      branches: [{ when: GOLD, steps: [wait('rest', '1d'), email('gold')] }],
    },
  ],
  split: [{ id: 'ab', type: 'split', branches: [half('a'), half('b')] }],
  doubt: [wait('rest', '1d')],
  paused: [{ id: 'rated', ...RATED, onEvent: [email('thanks')] }],
  quiet: [],
  retry: [],
}

export const importOf = (api, id, query = '') =>
  api.ok(
    'POST',
    `/imports?property=mar-azul${query}`,
    `${HEADER}\n${id},Ana Ruiz,${id}@guest.example,2024-04-01,2024-04-03,Confirmed\nbad,,,soon,,`,
    { 'content-type': 'text/csv' },
  )

/** Leaves an enrollment at each kind of step that can wait, an import loaded and one as a draft. */
export async function leaveGuestsWaiting({ api, smtp, list }) {
  const { publish, send, steps } = groupOf(api)
  await api.ok('PUT', '/properties/mar-azul', HOTEL)
  await api.ok('PUT', '/properties/sierra', {
    ...HOTEL,
    quietHours: { from: '14:00', to: '20:00', appliesTo: 'all' },
  })
  await api.ok('PUT', '/channels/crm', { type: 'webhook' })
  const { url: sourceUrl } = await api.ok('PUT', '/sources/pms', {
    ...{ name: 'Front desk', property: 'mar-azul' },
    fields: { reservationId: 'id', email: 'email', arrival: 'from', departure: 'to' },
  })
  const loaded = await importOf(api, 'loaded')
  await expect
    .poll(() => api.ok('GET', `/imports/${loaded.id}`))
    .toMatchObject({ status: 'completed' })
  const draft = await importOf(api, 'draft', '&preview=true')

  const faults = { 'doubt@guest.example': 'accept and drop', 'retry@guest.example': 451 }
  smtp.fault = ({ to }) => faults[to]
  for (const [id, middle] of Object.entries(JOURNEYS)) {
    const property = id === 'quiet' ? 'sierra' : 'mar-azul'
    const trigger = { event: `stay.${id}`, dedupe: { mode: 'window', hours: 336 } }
    const all = [email('hello', { purpose: 'marketing' }), ...middle, email('bye')]
    await publish(journey(all, { property, trigger }), id)
    await send(checkIn(id, { id: `event-${id}`, type: trigger.event, property, reservation: STAY }))
    await expect
      .poll(async () => (await steps(id)).join())
      .toMatch(id === 'retry' ? /hello/ : /waiting/)
  }
  await api.ok('POST', '/journeys/paused/pause')
  await send(checkIn('paused', { type: 'rated', reservation: STAY }))
  await expect.poll(async () => (await steps('paused')).join()).toMatch(/thanks waiting paused/)
  await expect.poll(() => list('/effects?certainty=not_started')).toHaveLength(1)

  const [, unsubscribeUrl] = smtp
    .to('wait@guest.example')[0]
    .headers['list-unsubscribe'].match(/<(.+?)>/)
  return { draftImport: draft.id, sourceUrl, unsubscribeUrl }
}
