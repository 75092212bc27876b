import type { SourceSettings } from './schemas.ts'

type Preset = Required<Pick<SourceSettings, 'webhook' | 'request' | 'fields'>>

// From apaleo.dev/guides: webhook/webhooks-payload and oauth-connection/simple-client.
const APALEO: Preset = {
  webhook: {
    id: 'id',
    type: 'type',
    reservationId: 'data.entityId',
    property: 'propertyId',
    // Its pages show both spellings.
    only: { path: 'topic', values: ['Reservation', 'Reservations'] },
  },
  request: {
    url: 'https://api.apaleo.com/booking/v1/reservations/{id}',
    auth: 'oauth',
    tokenUrl: 'https://identity.apaleo.com/connect/token',
  },
  fields: {
    property: 'property.id',
    status: 'status',
    arrival: 'arrival',
    departure: 'departure',
    firstName: 'primaryGuest.firstName',
    lastName: 'primaryGuest.lastName',
    email: 'primaryGuest.email',
    phone: 'primaryGuest.phone',
    language: 'primaryGuest.preferredLanguage',
    room: 'unit.name',
    roomType: 'unitGroup.name',
    source: 'channelCode',
    adults: 'adults',
    children: 'childrenAges.length',
    total: 'totalGrossAmount.amount',
    currency: 'totalGrossAmount.currency',
    bookedAt: 'created',
  },
}

export type Resolved = SourceSettings & Preset

/** The settings over those of their preset. */
export function resolve(settings: SourceSettings): Resolved {
  const preset = settings.preset && APALEO
  return {
    ...settings,
    webhook: { ...preset?.webhook, ...settings.webhook },
    request: { ...preset?.request, ...settings.request },
    fields: { ...preset?.fields, ...settings.fields },
  }
}
