import type { GuestEvent, Property } from '../../../journeys/model/index.ts'

const HOTELS = [
  ['mar-azul', 'Mar Azul', 'Europe/Madrid'],
  ['sierra', 'Sierra Alta', 'Europe/Madrid'],
  ['olivar', 'El Olivar', 'Europe/Madrid'],
  ['faro', 'El Faro', 'Europe/Madrid'],
  ['muralla', 'La Muralla', 'Europe/Madrid'],
  ['naranjos', 'Los Naranjos', 'Europe/Madrid'],
  ['rio-verde', 'Río Verde', 'Europe/Madrid'],
  ['volcan', 'Volcán', 'Atlantic/Canary'],
  ['dunas', 'Las Dunas', 'Atlantic/Canary'],
  ['cenote', 'Cenote', 'America/Cancun'],
  ['jacaranda', 'Jacaranda', 'America/Mexico_City'],
  ['harbour', 'Harbour Lights', 'Europe/London'],
] as const

export const PROPERTIES = new Map(
  HOTELS.map(([id, name, timeZone]): [string, Property] => [
    id,
    {
      name: `Hotel ${name}`,
      timeZone,
      language: id === 'harbour' ? 'en' : 'es',
      from: `hola@${id}.example`,
    },
  ]),
)

const FIRST_NAMES = [
  ['Ana', 'es'],
  ['Liam', 'en'],
  ['Mateo', 'es'],
  ['Lucía', 'es'],
  ['Emma', 'en'],
  ['Íñigo', 'es'],
  ['Valeria', 'es'],
] as const
const LAST_NAMES = ['García', "O'Brien", 'Núñez', 'Smith', 'Ferrer']

const DAY_MS = 86_400_000

export type Happening = 'reservation.created' | 'guest.checked_in'

/** The nth sample guest books a stay, or arrives for one. */
export function sampleEvent(type: Happening, property: string, n: number): GuestEvent {
  const [firstName, language] = FIRST_NAMES[n % FIRST_NAMES.length] ?? FIRST_NAMES[0]
  const isHere = type === 'guest.checked_in'
  const day = (days: number): string =>
    new Date(Date.now() + (days + (isHere ? 0 : 10)) * DAY_MS).toISOString().slice(0, 10)
  return {
    type,
    property,
    guest: {
      ...{ id: `G-${n}`, email: `guest${n}@mail.example`, firstName, language },
      lastName: LAST_NAMES[n % LAST_NAMES.length],
      consent: { marketing: n % 4 !== 0 },
    },
    reservation: {
      id: `R-${2000 + n}`,
      status: isHere ? 'checked_in' : 'confirmed',
      arrival: day(0),
      departure: day(2 + (n % 4)),
      adults: 2,
    },
  }
}
