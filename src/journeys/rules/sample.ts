import type { Guest, Reservation } from '../model/event.ts'

/** A guest for previews and trial renderings. */
export const SAMPLE_GUEST: Guest = {
  id: 'g-1',
  email: 'ana@guest.example',
  phone: '+34600000000',
  firstName: 'Ana',
  lastName: 'García',
  consent: { marketing: true },
}

/** Three nights, from two weeks after `now`. */
export function sampleReservation(now: Date): Reservation {
  const inDays = (days: number): string =>
    new Date(now.getTime() + days * 86_400_000).toISOString().slice(0, 10)
  return {
    id: 'R-1042',
    status: 'confirmed',
    arrival: inDays(14),
    departure: inDays(17),
    room: '204',
    adults: 2,
    children: 0,
    total: 486,
    currency: 'EUR',
  }
}
