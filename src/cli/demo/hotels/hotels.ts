import type { Journey } from '../../../journeys/model/index.ts'
import { starters } from '../../../journeys/starters/index.ts'
import type { Api } from '../../api/client.ts'
import type { DemoPart } from '../part.ts'
import { openMailbox } from './mailbox.ts'
import { hotelRoutes } from './routes.ts'
import { PROPERTIES, sampleEvent } from './samples.ts'

const [FIRST = '', ...OTHERS] = PROPERTIES.keys()
const OPENING_GUESTS = 36

/** Twelve hotels that each have their own welcome and confirmation, and the mail that they send. */
export async function openHotels(): Promise<DemoPart & { smtpUrl: string }> {
  const mailbox = await openMailbox()
  let guests = 0
  return {
    smtpUrl: mailbox.url,
    routes: hotelRoutes({ mailbox, nextGuest: () => ++guests }),
    async seed({ api }) {
      for (const [id, property] of PROPERTIES)
        await api.send('PUT', ['properties', id], { body: property })
      await publishJourneys(api)
      const hotels = [...PROPERTIES.keys()]
      const events = Array.from({ length: OPENING_GUESTS }, (_, index) => {
        const type = index < hotels.length ? 'reservation.created' : 'guest.checked_in'
        return sampleEvent(type, hotels[index % hotels.length] as string, ++guests)
      })
      // The hotel system's resync, which the duplicate rules absorb.
      await api.post(['events'], [...events, ...events.slice(-hotels.length)])
    },
    close: mailbox.close,
  }
}

async function publishJourneys(api: Api): Promise<void> {
  const journeys: string[] = []
  for (const { id, journey } of starters(FIRST, 'es')) {
    if (id !== 'welcome' && id !== 'booking-confirmation') continue
    await api.send('PUT', ['journeys', `${id}-${FIRST}`], { body: journey })
    await api.post(['journeys', `${id}-${FIRST}`, 'clone'], { properties: OTHERS })
    journeys.push(...[FIRST, ...OTHERS].map((property) => `${id}-${property}`))
  }
  await edit(api, 'welcome-sierra', ({ steps }) => {
    const services = steps.find(({ id }) => id === 'services')
    if (services?.type === 'email') services.body += '\n\nEl **spa** abre cada día de 10 a 20 h.'
  })
  await edit(api, 'welcome-faro', ({ trigger }) => {
    trigger.dedupe = { mode: 'entity', entity: 'reservation', hours: 336 }
  })
  await api.post(['journeys', 'publish'], { journeys })
  await api.post(['journeys', 'welcome-dunas', 'pause'], {})
}

async function edit(api: Api, id: string, change: (draft: Journey) => void): Promise<void> {
  const { draft } = await api.get<{ draft: Journey }>(['journeys', id])
  change(draft)
  await api.send('PUT', ['journeys', id], { body: draft })
}
