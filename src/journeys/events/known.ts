import { routine } from '../../store/routine.ts'
import type { Guest, Property, Reservation, Trigger } from '../model/index.ts'
import type { Outcome } from '../schemas/events.ts'
import { lockOf } from '../store/lock.ts'
import type { Stamped } from './merge.ts'

export interface KnownGuest extends Stamped<Guest> {
  id: string
}

export interface KnownReservation extends Stamped<Reservation> {
  property: string
  id: string
  guest: string | null
}

export interface LiveJourney {
  id: string
  property: string
  version: number
  paused: boolean
  trigger: Trigger
  listens: string[]
}

export interface KnownEnrollment {
  id: string
  journey: string
  property: string
  guest: string | null
  reservation: string | null
  createdAt: number
  /** Null unless it is under way. */
  runId: string | null
  listens: string[] | null
}

/** All that is stored about a batch of events. */
export interface Known {
  now: number
  properties: (Property & { id: string })[]
  journeys: LiveJourney[]
  seen: { id: string; outcomes: Outcome[] }[]
  guests: KnownGuest[]
  reservations: KnownReservation[]
  enrollments: KnownEnrollment[]
}

export interface Wanted {
  tenant: string
  events: string[]
  properties: string[]
  guests: string[]
  reservations: { property: string; id: string }[]
}

const all = (query: string): string => `(SELECT coalesce(json_agg(q), '[]') FROM (${query}) q)`

/** The outcomes of the event whose id is `event`, as a JSON array. */
export const outcomesOf = (tenant: string, event: string): string =>
  all(`SELECT journey, outcome, reason, detail, enrollment FROM certeza.journey_outcomes
       WHERE event = ${event} AND tenant = ${tenant} ORDER BY seq`)

/** Takes the tenant's lock, and then reads. */
export const readKnown = routine<Wanted, Known>(
  'read_known',
  `DECLARE own text := p->>'tenant'; places text[] := ARRAY(SELECT jsonb_array_elements_text(p->'properties'));
     stays json; people text[]; live json;
   BEGIN
     PERFORM ${lockOf('own')};
     stays := ${all(`
       SELECT r.* FROM jsonb_to_recordset(p->'reservations') w (property text, id text), LATERAL (
         SELECT property, id, guest, data, stamps FROM certeza.reservations
         WHERE tenant = own AND property = w.property AND id = w.id LIMIT 1) r`)};
     people := ARRAY(SELECT jsonb_array_elements_text(p->'guests') UNION SELECT s->>'guest' FROM json_array_elements(stays) s);
     live := ${all(`
       SELECT id, property, version, paused, published->'trigger' AS trigger,
              jsonb_path_query_array(published, 'strict $.steps.** ? (@.type == "waitForEvent").event', silent => true) AS listens
       FROM certeza.journeys WHERE tenant = own AND property = ANY (places) AND version IS NOT NULL AND NOT archived ORDER BY id`)};
     RETURN json_build_object(
       'now', certeza.ms(certeza.now()), 'reservations', stays, 'journeys', live,
       'properties', (SELECT coalesce(json_agg(settings || jsonb_build_object('id', id)), '[]')
                      FROM certeza.properties WHERE tenant = own AND id = ANY (places)),
       'seen', ${all(`
         SELECT e.id, ${outcomesOf('own', 'e.id')} AS outcomes FROM jsonb_array_elements_text(p->'events') w (id),
           LATERAL (SELECT id FROM certeza.guest_events WHERE id = w.id AND tenant = own LIMIT 1) e`)},
       'guests', ${all(`
         SELECT g.* FROM unnest(people) w (id),
           LATERAL (SELECT id, data, stamps FROM certeza.guests WHERE tenant = own AND id = w.id LIMIT 1) g`)},
       'enrollments', ${all(`
         SELECT id, journey, property, guest, reservation, certeza.ms(created_at) AS "createdAt", listens,
                CASE WHEN status = 'active' THEN run_id END AS "runId"
         FROM (SELECT e.* FROM unnest(people) w (id),
                 LATERAL (SELECT * FROM certeza.enrollments WHERE guest = w.id AND tenant = own OFFSET 0) e
               UNION ALL SELECT e.* FROM jsonb_to_recordset(p->'reservations') w (property text, id text),
                 LATERAL (SELECT * FROM certeza.enrollments
                          WHERE reservation = w.id AND tenant = own AND property = w.property OFFSET 0) e
               UNION ALL SELECT e.* FROM json_to_recordset(live) w (id text),
                 LATERAL (SELECT * FROM certeza.enrollments WHERE journey = w.id AND tenant = own ORDER BY id DESC LIMIT 1) e) e
         WHERE property = ANY (places)`)});
   END`,
  'json',
)
