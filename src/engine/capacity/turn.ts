import { routine } from '../../store/routine.ts'
import { postMessages } from '../journal/messages.ts'
import type { Capacity } from './definition.ts'
import { AFTER, FIRST_FROM, WOULD_COME } from './order.ts'

export interface Ticket {
  job: string
  step: string
  tenant: string
  /** Tells this stay from an earlier owner's, whose late leaving must not free the slot. */
  token: string
}

/** `leave` and `refused` end a stay inside; `withdraw` gives up a place in the line. */
export type Move = Ticket &
  ({ move: 'enter' | 'leave' | 'withdraw' } | { move: 'refused'; holdMs: number })

interface Turn {
  name: string
  /** Absent when only time has passed. */
  limits?: Capacity
  /** By running code. Limits that were stored with an effect only serve a line that has none. */
  declared: boolean
  leaseMs: number
  moves: Move[]
}

interface TurnResult {
  /** Tokens. */
  admitted: string[]
  woken: string[]
  dueInMs: number | null
}

// A slot is kept this long for a job that was called. After that the line goes on without it, and
// it has its old place again when it comes.
const CALL_MS = 5000
// A job that was called may be cancelled or paused before it comes. Those do not lock the line, so
// the line looks for them.
const RECHECK_MS = 250
const OWED_MS = 25

const NEXT_IN_LINE = (from: string): string => `${FIRST_FROM('cap.name', from)} INTO ticket`
const CALL = (job: string, step: string): string =>
  `jsonb_build_object('runId', ${job}, 'kind', 'capacity', 'name', ${step})`
const SAME_TICKET = 't.job_id = m.job AND t.step = m.step'
const THIS_TICKET = 'job_id = ticket.job_id AND step = ticket.step'
/** Ends a stay. A new owner that waited for that takes the ticket, with its place in the line. */
const BACK_IN_LINE = `UPDATE certeza.capacity_tickets t
  SET state = 'waiting', expires_at = NULL, token = coalesce(t.successor, t.token), successor = NULL`

/**
 * Applies moves to one capacity and advances its line, under the lock of its row. A ticket is first
 * called, which reserves room and wakes its job, and counts against the rate only when it enters:
 * counted at the call, jobs that woke late would begin in a burst.
 */
export const takeTurn = routine<Turn, TurnResult>(
  'capacity_turn',
  `DECLARE cap certeza.capacities; m record; ticket record; now timestamptz; window_start timestamptz;
     room int; present boolean; calls jsonb := '{}'; admitted jsonb := '[]'; woken jsonb;
     owing boolean := false;
   BEGIN
     INSERT INTO certeza.capacities (name) VALUES (p->>'name') ON CONFLICT DO NOTHING;
     SELECT * INTO cap FROM certeza.capacities WHERE name = p->>'name' FOR UPDATE;
     -- The statement's own time may be older than the lock, which would backdate entries.
     now := certeza.now() + date_trunc('milliseconds', clock_timestamp() - statement_timestamp());
     IF (p->'declared')::boolean OR coalesce(cap.slots, cap.rate_count) IS NULL THEN
       cap.slots := p #>> '{limits,slots}';
       cap.rate_count := p #>> '{limits,rate,count}';
       cap.rate_per_ms := p #>> '{limits,rate,perMs}';
     END IF;

     FOR m IN SELECT * FROM jsonb_to_recordset(p->'moves')
       moves (job uuid, step text, tenant text, token uuid, move text, "holdMs" bigint)
     LOOP
       IF m.move = 'leave' THEN
         ${BACK_IN_LINE} WHERE ${SAME_TICKET} AND t.token = m.token AND t.successor IS NOT NULL;
         DELETE FROM certeza.capacity_tickets t WHERE ${SAME_TICKET} AND t.token = m.token;
       ELSIF m.move = 'withdraw' THEN
         DELETE FROM certeza.capacity_tickets t WHERE ${SAME_TICKET} AND t.state <> 'inside';
         -- The job may have a new owner by now, who would wait for a call that never comes.
         IF FOUND THEN calls := calls || jsonb_build_object(m.token, ${CALL('m.job', 'm.step')}); END IF;
       ELSIF m.move = 'refused' THEN
         ${BACK_IN_LINE} WHERE ${SAME_TICKET} AND t.token = m.token;
         IF coalesce(cap.held_until <= now, true) THEN cap.next_tenant := m.tenant; END IF;
         cap.held_until := greatest(cap.held_until, now + m."holdMs" * interval '1 millisecond');
       ELSE
         -- An earlier owner's code may still be running, and keeps the slot until it stops.
         UPDATE certeza.capacity_tickets t SET successor = m.token
         WHERE ${SAME_TICKET} AND t.token <> m.token AND t.state = 'inside'
           AND (t.capacity = cap.name AND t.expires_at > now) IS TRUE;
         CONTINUE WHEN FOUND;
         INSERT INTO certeza.capacity_tickets AS t (job_id, step, capacity, tenant, state, token)
         VALUES (m.job, m.step, cap.name, m.tenant, 'waiting', m.token)
         ON CONFLICT (job_id, step) DO UPDATE SET token = m.token, capacity = cap.name, (state, expires_at, successor) = (
           SELECT CASE WHEN keeps THEN t.state ELSE 'waiting' END, CASE WHEN keeps THEN t.expires_at END,
                  CASE WHEN keeps THEN t.successor END
           FROM (SELECT t.capacity = cap.name AND t.expires_at > now AND
                        (t.state = 'inside' AND t.token = m.token OR
                         t.state = 'called' AND coalesce(cap.held_until <= now, true))) room (keeps));
       END IF;
     END LOOP;

     ${BACK_IN_LINE} WHERE capacity = cap.name AND expires_at <= now AND successor IS NOT NULL;
     DELETE FROM certeza.capacity_tickets WHERE capacity = cap.name AND expires_at <= now AND state = 'inside';
     FOR ticket IN SELECT *, ${WOULD_COME('t.job_id')} AS comes FROM certeza.capacity_tickets t
       WHERE capacity = cap.name AND expires_at IS NOT NULL AND state = 'called'
     LOOP
       IF ticket.comes IS NULL THEN DELETE FROM certeza.capacity_tickets WHERE ${THIS_TICKET};
       ELSIF NOT ticket.comes OR ticket.expires_at <= now THEN
         UPDATE certeza.capacity_tickets SET state = 'away', expires_at = NULL WHERE ${THIS_TICKET};
       END IF;
     END LOOP;
     FOR ticket IN UPDATE certeza.capacity_tickets SET owed = false WHERE capacity = cap.name AND owed RETURNING * LOOP
       calls := calls || jsonb_build_object(ticket.token, ${CALL('ticket.job_id', 'ticket.step')});
     END LOOP;
     window_start := now - coalesce(cap.rate_per_ms, 0) * interval '1 millisecond';
     DELETE FROM certeza.capacity_entries WHERE capacity = cap.name AND at <= window_start;

     SELECT least(cap.slots - count(*), cap.rate_count - count(*) FILTER (WHERE state = 'called')
                  - (SELECT count(*) FROM certeza.capacity_entries WHERE capacity = cap.name AND at > window_start))
     INTO room FROM certeza.capacity_tickets WHERE capacity = cap.name AND expires_at > now;

     WHILE room > 0 AND coalesce(cap.held_until <= now, true) LOOP
       ${NEXT_IN_LINE('cap.next_tenant')};
       IF NOT FOUND THEN ${NEXT_IN_LINE("''")}; END IF;
       EXIT WHEN NOT FOUND;
       present := ${WOULD_COME('ticket.job_id')};
       IF present IS NULL THEN
         DELETE FROM certeza.capacity_tickets WHERE ${THIS_TICKET};
         CONTINUE;
       END IF;
       UPDATE certeza.capacity_tickets SET state = CASE WHEN present THEN 'called' ELSE 'away' END,
         expires_at = CASE WHEN present THEN now + interval '${CALL_MS} milliseconds' END
       WHERE ${THIS_TICKET};
       calls := calls || jsonb_build_object(ticket.token, ${CALL('ticket.job_id', 'ticket.step')});
       IF present THEN room := room - 1; cap.next_tenant := ${AFTER('ticket.tenant')}; END IF;
     END LOOP;

     FOR m IN SELECT * FROM jsonb_to_recordset(p->'moves') moves (job uuid, step text, tenant text, token uuid, move text)
       WHERE move = 'enter'
     LOOP
       UPDATE certeza.capacity_tickets t
       SET state = 'inside', expires_at = now + (p->'leaseMs')::int * interval '1 millisecond'
       WHERE ${SAME_TICKET} AND t.token = m.token AND t.state IN ('called', 'inside');
       CONTINUE WHEN NOT FOUND;
       admitted := admitted || to_jsonb(m.token);
       calls := calls - m.token::text;
       IF cap.rate_count IS NOT NULL THEN INSERT INTO certeza.capacity_entries VALUES (cap.name, m.tenant, now); END IF;
     END LOOP;
     -- Someone's open transaction may hold a called job. The line does not wait: it tells that job later.
     FOR m IN SELECT key, (value->>'runId')::uuid AS job, value->>'name' AS step FROM jsonb_each(calls) LOOP
       PERFORM FROM certeza.queue WHERE id = m.job FOR UPDATE SKIP LOCKED;
       CONTINUE WHEN FOUND OR NOT EXISTS (SELECT FROM certeza.queue WHERE id = m.job);
       UPDATE certeza.capacity_tickets t SET owed = true WHERE ${SAME_TICKET};
       IF FOUND THEN calls := calls - m.key; owing := true; END IF;
     END LOOP;
     woken := ${postMessages}((SELECT coalesce(jsonb_agg(value), '[]') FROM jsonb_each(calls)));

     ${NEXT_IN_LINE("''")};
     cap.due_at := CASE WHEN NOT FOUND THEN NULL WHEN cap.held_until > now THEN cap.held_until ELSE least(
       (SELECT min(CASE state WHEN 'called' THEN now + interval '${RECHECK_MS} milliseconds' ELSE expires_at END)
        FROM certeza.capacity_tickets WHERE capacity = cap.name AND expires_at IS NOT NULL),
       (SELECT min(at) FROM certeza.capacity_entries WHERE capacity = cap.name) + cap.rate_per_ms * interval '1 millisecond') END;
     cap.due_at := least(cap.due_at, (
       SELECT min(expires_at) FROM certeza.capacity_tickets
       WHERE capacity = cap.name AND expires_at > now AND successor IS NOT NULL));
     IF owing THEN cap.due_at := least(cap.due_at, now + interval '${OWED_MS} milliseconds'); END IF;
     UPDATE certeza.capacities
     SET (slots, rate_count, rate_per_ms, held_until, next_tenant, due_at) =
         (cap.slots, cap.rate_count, cap.rate_per_ms, cap.held_until, cap.next_tenant, cap.due_at)
     WHERE name = cap.name;
     RETURN jsonb_build_object('admitted', admitted, 'woken', woken, 'dueInMs', certeza.ms(cap.due_at) - certeza.ms(now));
   END`,
)
