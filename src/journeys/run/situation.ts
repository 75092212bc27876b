import { routine } from '../../store/routine.ts'
import type { Facts, Guest, Reservation } from '../model/index.ts'
import type { EnrollmentStatus, VisitStatus } from '../schemas/enrollments.ts'
import { channelsOf, type StoredChannel } from '../store/channels.ts'
import { UNSUBSCRIBED_AT } from '../store/guests.ts'
import type { StoredProperty } from '../store/properties.ts'

export interface Visit {
  step: string
  position: number
  type: string
  status: VisitStatus
  reason?: string | null
  detail?: string | null
  path?: string | null
  event?: string | null
  purpose?: string | null
  effect?: string | null
  dueAt: number
  until?: number | null
  enteredAt: number
  /** Once this is set the enrollment has gone on, whatever the ledger may learn later. */
  endedAt?: number | null
}

interface StoredEvent {
  id: string
  type: string
  data: Record<string, unknown> | null
  occurredAt: number
  receivedAt: number
}

interface Row {
  id: string
  tenant: string
  journey: string
  version: number
  propertyId: string
  status: EnrollmentStatus
  reason: string | null
  held: boolean
  revision: number
  createdAt: number
  paused: boolean
  baseUrl: string
  guest: { id: string; data: Guest; token: string; unsubscribed: boolean } | null
  reservation: Reservation | null
  event: StoredEvent | null
  /** Of the types that it listens for, since it began. */
  later: StoredEvent[] | null
  visits: Visit[] | null
  recentMessages: number | null
}

/** All that decides what an enrollment does next, as one statement saw it. */
export interface Situation extends Row {
  now: number
  property: StoredProperty
  channels: StoredChannel[]
}

export interface Situations {
  now: number
  rows: Row[]
  /** Apart, as a batch has many enrollments and few of these. */
  places: { tenant: string; property: StoredProperty; channels: StoredChannel[] }[]
}

/** How much of the cap in the settings of the property `place` the guest of enrollment `e` has used. */
export const RECENT_MESSAGES = `(
  SELECT count(*) FROM (SELECT id, property FROM certeza.enrollments WHERE guest = e.guest AND tenant = e.tenant OFFSET 0) other,
    LATERAL (SELECT * FROM certeza.visits WHERE enrollment = other.id OFFSET 0) v
  WHERE other.property = e.property AND v.status IN ('sending', 'sent', 'in_doubt', 'abandoned')
    AND (v.purpose = 'marketing' OR v.purpose IS NOT NULL AND place.settings #>> '{frequencyCap,appliesTo}' IS DISTINCT FROM 'marketing')
    AND coalesce(v.ended_at, 'infinity') > certeza.now() - (place.settings #> '{frequencyCap,hours}')::float8 * interval '1 hour')`

const EVENT = `id, type, data, certeza.ms(occurred_at) AS "occurredAt", certeza.ms(received_at) AS "receivedAt"`

// Where both name a reservation it must be the same one: a guest's other stay ends no wait.
const LATER = `(
  SELECT json_agg(q) FROM (
    SELECT ${EVENT} FROM (
      SELECT * FROM certeza.guest_events
      WHERE reservation = e.reservation AND tenant = e.tenant AND property = e.property AND seq > cause.seq
      UNION ALL SELECT * FROM (
        SELECT * FROM certeza.guest_events WHERE guest = e.guest AND tenant = e.tenant AND seq > cause.seq OFFSET 0) own
      WHERE property = e.property AND (reservation IS NULL OR e.reservation IS NULL)) since
    WHERE e.listens ? type ORDER BY seq) q)`

export const readSituations = routine<string[], Situations>(
  'read_situations',
  `BEGIN RETURN (
     WITH standing AS (
       SELECT e.id, e.tenant, e.journey, e.version, e.property AS "propertyId", e.status, e.reason, e.held, e.revision,
              certeza.ms(e.created_at) AS "createdAt", j.paused, j.base_url AS "baseUrl",
              (SELECT json_build_object('id', id, 'data', data, 'token', token, 'unsubscribed', ${UNSUBSCRIBED_AT} IS NOT NULL)
               FROM certeza.guests g WHERE tenant = e.tenant AND id = e.guest) AS guest,
              (SELECT data || jsonb_build_object('id', id) FROM certeza.reservations
               WHERE tenant = e.tenant AND property = e.property AND id = e.reservation) AS reservation,
              to_json(cause) AS event,
              CASE WHEN e.listens IS NOT NULL THEN ${LATER} END AS later,
              (SELECT json_agg(v) FROM (
                 SELECT step, position, type, status, reason, detail, path, event, purpose, effect, certeza.ms(due_at) AS "dueAt",
                        certeza.ms(until) AS until, certeza.ms(entered_at) AS "enteredAt", certeza.ms(ended_at) AS "endedAt"
                 FROM certeza.visits WHERE enrollment = e.id) v) AS visits,
              CASE WHEN place.settings ? 'frequencyCap' THEN ${RECENT_MESSAGES} END AS "recentMessages"
       FROM (SELECT DISTINCT id::uuid FROM jsonb_array_elements_text(p) id) wanted,
         LATERAL (SELECT * FROM certeza.enrollments WHERE id = wanted.id LIMIT 1) e,
         LATERAL (SELECT paused, base_url FROM certeza.journeys WHERE tenant = e.tenant AND id = e.journey LIMIT 1) j,
         LATERAL (SELECT settings FROM certeza.properties WHERE tenant = e.tenant AND id = e.property LIMIT 1) place,
         LATERAL (SELECT ${EVENT}, seq FROM certeza.guest_events WHERE id = e.event AND tenant = e.tenant LIMIT 1) cause)
     SELECT json_build_object(
       'now', certeza.ms(certeza.now()),
       'rows', (SELECT coalesce(json_agg(standing), '[]') FROM standing),
       'places', (
         SELECT coalesce(json_agg(json_build_object(
           'tenant', f.tenant, 'channels', ${channelsOf('f.tenant')},
           'property', (SELECT settings || jsonb_build_object('id', id) FROM certeza.properties WHERE tenant = f.tenant AND id = f."propertyId"))), '[]')
         FROM (SELECT DISTINCT tenant, "propertyId" FROM standing) f)));
   END`,
  'json',
)

/** In the order of `ids`. */
export function situationsOf(ids: string[], read: Situations): (Situation | undefined)[] {
  const rows = new Map(read.rows.map((row) => [row.id, row]))
  const places = new Map(
    read.places.map((place) => [`${place.property.id} ${place.tenant}`, place]),
  )
  return ids.map((id) => {
    const row = rows.get(id)
    const place = row && places.get(`${row.propertyId} ${row.tenant}`)
    return place && { ...row, ...place, now: read.now }
  })
}

export function factsOf(situation: Situation, event = situation.event): Facts {
  const { property, guest, reservation } = situation
  const consent = guest?.unsubscribed
    ? { ...guest.data.consent, marketing: false }
    : guest?.data.consent
  return {
    property,
    reservation,
    guest: guest && { ...guest.data, id: guest.id, consent },
    event: event && {
      ...{ id: event.id, type: event.type, data: event.data ?? undefined },
      occurredAt: new Date(event.occurredAt).toISOString(),
    },
  }
}
