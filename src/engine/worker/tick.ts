import { routine } from '../../store/routine.ts'
import { type Promoted, type Promotion, promoteJobs } from '../queue/promote.ts'

export interface Presence {
  id: string
  lanes: string[]
  host: string
  concurrency: number
  forMs: number
}

interface Ticked extends Promoted {
  now: number
  /** Capacities whose line may move, and whether a schedule has a tick to fire. */
  lines: string[]
  schedules: boolean
}

/** SQL: the next time at which anything falls due, after `after`. */
export const NEXT_DUE = (after: string): string => `least(
  (SELECT due_at FROM certeza.queue WHERE state IN ('scheduled', 'waiting') AND due_at > ${after} ORDER BY due_at LIMIT 1),
  (SELECT min(due_at) FROM certeza.capacities WHERE due_at > ${after}),
  (SELECT min(next_at) FROM certeza.schedules WHERE next_at > ${after}))`

/** All that the passing of time asks of a worker, in one query that usually writes nothing. */
export const tick = routine<
  Promotion & { presence?: Presence },
  Ticked & { nextDueAt: number | null }
>(
  'tick',
  `BEGIN
     IF p ? 'presence' THEN
       INSERT INTO certeza.workers
       SELECT id, lanes, host, concurrency, certeza.now(), certeza.now() + "forMs" * interval '1 millisecond'
       FROM jsonb_to_record(p->'presence') w (id uuid, lanes text[], host text, concurrency int, "forMs" bigint)
       ON CONFLICT (id) DO UPDATE SET expires_at = excluded.expires_at, lanes = excluded.lanes;
       DELETE FROM certeza.workers WHERE id = ANY (ARRAY(
         SELECT id FROM certeza.workers WHERE expires_at < certeza.now() - interval '1 hour' FOR UPDATE SKIP LOCKED));
     END IF;
     RETURN ${promoteJobs}(p) || jsonb_build_object(
       'now', certeza.ms(certeza.now()),
       'nextDueAt', certeza.ms(${NEXT_DUE('certeza.now()')}),
       'lines', to_jsonb(ARRAY(SELECT name FROM certeza.capacities WHERE due_at <= certeza.now())),
       'schedules', EXISTS (SELECT FROM certeza.schedules WHERE next_at <= certeza.now()));
   END`,
)
