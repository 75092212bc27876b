import { routine } from '../../store/routine.ts'
import type { Outcome } from '../schemas/events.ts'
import type { KnownEnrollment, KnownGuest, KnownReservation } from './known.ts'

export interface NewEvent {
  id: string
  type: string
  property: string
  guest: string | null
  reservation: string | null
  data: unknown
  silent: boolean
  occurredAt: number
}

export interface NewEnrollment extends KnownEnrollment {
  version: number
  event: string
}

export interface News {
  tenant: string
  now: number
  guests: (KnownGuest & { search: string })[]
  reservations: KnownReservation[]
  events: NewEvent[]
  outcomes: (Outcome & { event: string })[]
  enrollments: NewEnrollment[]
  /** Enrollments that have gone, with their reservation, to another guest. */
  handedOver: Record<string, string>
}

export const saveNews = routine<News>(
  'save_news',
  `DECLARE own text := p->>'tenant'; moment timestamptz := certeza.at((p->'now')::bigint);
   BEGIN
     INSERT INTO certeza.guests (tenant, id, data, stamps, search, created_at, updated_at)
     SELECT own, g.*, moment, moment FROM jsonb_to_recordset(p->'guests') g (id text, data jsonb, stamps jsonb, search text)
     ON CONFLICT (tenant, id) DO UPDATE
     SET data = excluded.data, stamps = excluded.stamps, search = excluded.search, updated_at = moment;

     INSERT INTO certeza.reservations (tenant, property, id, guest, data, stamps, updated_at)
     SELECT own, r.*, moment FROM jsonb_to_recordset(p->'reservations') r (property text, id text, guest text, data jsonb, stamps jsonb)
     ON CONFLICT (tenant, property, id) DO UPDATE
     SET guest = excluded.guest, data = excluded.data, stamps = excluded.stamps, updated_at = moment;

     INSERT INTO certeza.guest_events (tenant, id, type, property, guest, reservation, data, silent, occurred_at, received_at)
     SELECT own, id, type, property, guest, reservation, data, silent, certeza.at("occurredAt"), moment
     FROM jsonb_to_recordset(p->'events')
       e (id text, type text, property text, guest text, reservation text, data jsonb, silent boolean, "occurredAt" bigint);

     INSERT INTO certeza.journey_outcomes (tenant, event, journey, outcome, reason, detail, enrollment)
     SELECT own, o.* FROM jsonb_to_recordset(p->'outcomes') o (event text, journey text, outcome text, reason text, detail text, enrollment uuid);

     INSERT INTO certeza.enrollments (tenant, id, journey, version, property, guest, reservation, event, listens, run_id, created_at)
     SELECT own, e.*, moment FROM jsonb_to_recordset(p->'enrollments')
       e (id uuid, journey text, version int, property text, guest text, reservation text, event text, listens jsonb, "runId" uuid);

     IF p->'handedOver' <> '{}' THEN
       UPDATE certeza.enrollments SET guest = p #>> ARRAY['handedOver', id::text], revision = revision + 1
       WHERE id = ANY (ARRAY(SELECT jsonb_object_keys(p->'handedOver')::uuid)) AND status = 'active';
     END IF;
     RETURN NULL;
   END`,
)
