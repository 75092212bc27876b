import { z } from 'zod'
import { type Journey, journeySchema } from '../model/journey.ts'
import type { EmailStep } from '../model/messages.ts'
import type { Trigger } from '../model/trigger.ts'
import { confirmation, preArrival } from './before-stay.ts'
import { information, satisfaction, services, survey } from './stay.ts'
import type { Letter, StarterLanguage } from './wording.ts'

export const starterSchema = z
  .object({ id: z.string(), description: z.string(), journey: journeySchema })
  .meta({ id: 'JourneyStarter', description: 'A ready-made journey to save as a draft.' })

export type Starter = z.infer<typeof starterSchema>

const confirmedBooking = (): Trigger => ({
  event: 'reservation.created',
  filter: [{ field: 'reservation.status', op: 'eq', value: 'confirmed' }],
  // Two years, since a booking can be sent again at any time before its stay.
  dedupe: { mode: 'entity', entity: 'reservation', hours: 17_520 },
})

const oncePerStay = (event: string): Trigger => ({ event, dedupe: { mode: 'window', hours: 336 } })

function email(id: string, letter: Letter, language: StarterLanguage): EmailStep {
  const other = language === 'es' ? 'en' : 'es'
  const { subject, body } = letter[other]
  return { id, type: 'email', ...letter[language], translations: { [other]: { subject, body } } }
}

/** In Spanish for any Spanish tag and else in English, with the other as a translation. */
export function starters(property: string, languageTag: string): Starter[] {
  const language = /^es\b/i.test(languageTag) ? 'es' : 'en'
  const say = (es: string, en: string): string => ({ es, en })[language]
  const journey = (name: string, trigger: Trigger, steps: Journey['steps']): Journey => ({
    name,
    property,
    language,
    trigger,
    steps,
  })
  return [
    {
      id: 'booking-confirmation',
      description: say(
        'Un correo con los datos de cada reserva confirmada.',
        'An email with the details of each confirmed booking.',
      ),
      journey: journey(say('Confirmación de reserva', 'Booking confirmation'), confirmedBooking(), [
        email('confirmation', confirmation, language),
      ]),
    },
    {
      id: 'pre-arrival',
      description: say(
        'Consejos para la llegada, dos días antes. No se envía a reservas de última hora.',
        'Arrival tips, two days ahead. Last-minute bookings do not get it.',
      ),
      journey: journey(say('Antes de la llegada', 'Pre-arrival'), confirmedBooking(), [
        {
          id: 'two-days-before',
          type: 'wait',
          until: { date: 'reservation.arrival', days: -2, time: '10:00' },
          ifPast: 'skip',
        },
        email('tips', preArrival, language),
      ]),
    },
    {
      id: 'welcome',
      description: say(
        'Información tras el check-in, servicios a las cuatro horas y, al día siguiente, qué tal va todo.',
        'Information at check-in, services four hours later, and a satisfaction check the next day.',
      ),
      journey: {
        ...journey(say('Bienvenida', 'Welcome'), oncePerStay('guest.checked_in'), [
          email('info', information, language),
          { id: 'settle', type: 'wait', for: '4h' },
          { ...email('services', services, language), purpose: 'marketing' },
          { id: 'next-day', type: 'wait', for: '20h' },
          email('satisfaction', satisfaction, language),
        ]),
        exit: { when: [{ field: 'reservation.status', op: 'eq', value: 'checked_out' }] },
      },
    },
    {
      id: 'post-stay-survey',
      description: say(
        'Pide su opinión al huésped el día después de la salida.',
        'Asks the guest for an opinion the day after they leave.',
      ),
      journey: journey(
        say('Encuesta tras la estancia', 'Post-stay survey'),
        oncePerStay('guest.checked_out'),
        [{ id: 'day-after', type: 'wait', for: '1d' }, email('survey', survey, language)],
      ),
    },
  ]
}
