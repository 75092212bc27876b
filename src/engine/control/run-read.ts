import type { Encoded } from '../../core/codec.ts'
import type { StoredError } from '../../core/stored-error.ts'
import type { Sql } from '../../store/database.ts'
import { routine } from '../../store/routine.ts'
import { HAS_WORKER } from '../queue/lanes.ts'
import { WITH_DESCENDANTS } from '../runs/family.ts'
import type { Pause } from './pause.ts'
import { LIVE_STATUS, type RunStatus } from './status.ts'
import type { Standing } from './waiting-for.ts'

/** What callers see of a run just as it is read. */
export interface RunFacts {
  id: string
  workflow: string
  version: number
  tenant: string
  status: RunStatus
  /** Its children's included. */
  effects: { confirmed: number; unknown: number; notStarted: number }
  paused: Pause | null
  /** It has been cancelled, and has not finished cleaning up. */
  cancelling: boolean
  /** Its `key`, or that of its `dedupe` or `coalesce`. */
  key: string | null
  priority: number
  /** The run and step that started it, as a child or detached. */
  parent: { id: string; step: string } | null
  rerunOf: string | null
  rerunBy: string | null
}

export interface RunRow extends RunFacts {
  input: Encoded
  output: Encoded | null
  error: StoredError | null
  createdAt: number
  endedAt: number | null
  standing: Standing | null
}

// An input that was refused and then corrected is one effect, not two.
const EFFECT_COUNTS = `${WITH_DESCENDANTS('SELECT r.id')},
  linked AS MATERIALIZED (
    SELECT DISTINCT fx.* FROM family,
      LATERAL (SELECT effect_id FROM certeza.effect_links WHERE run_id = family.id OFFSET 0) l,
      LATERAL (SELECT id, replaced_by, certainty FROM certeza.effects WHERE id = l.effect_id LIMIT 1) fx)
  SELECT jsonb_build_object(
    'confirmed', count(*) FILTER (WHERE certainty = 'confirmed'),
    'unknown', count(*) FILTER (WHERE certainty = 'unknown'),
    'notStarted', count(*) FILTER (WHERE certainty = 'not_started' AND (replaced_by IN (SELECT id FROM linked)) IS NOT TRUE))
  FROM linked`

const readRuns = routine<string[], RunRow[]>(
  'read_runs',
  `BEGIN RETURN (
     SELECT coalesce(jsonb_agg(jsonb_build_object(
       'id', r.id, 'workflow', r.workflow, 'version', r.version, 'tenant', r.tenant, 'priority', r.priority,
       'status', coalesce(e.status, ${LIVE_STATUS}), 'input', r.input, 'output', e.output, 'error', e.error,
       'paused', q.paused, 'cancelling', q.cancelled IS TRUE, 'key', CASE WHEN r.rule <> 'step' THEN r.key END,
       'parent', CASE WHEN r.parent_id IS NOT NULL THEN jsonb_build_object('id', r.parent_id, 'step', r.parent_step) END,
       'rerunOf', r.rerun_of, 'rerunBy', (SELECT id FROM certeza.runs WHERE rerun_of = r.id),
       'createdAt', certeza.ms(r.created_at), 'endedAt', certeza.ms(e.ended_at), 'effects', (${EFFECT_COUNTS}),
       'standing', CASE WHEN q.id IS NOT NULL THEN jsonb_build_object(
         'state', q.state, 'paused', q.paused IS NOT NULL,
         'dueAt', certeza.ms(q.due_at), 'activity', q.activity, 'hasWorker', ${HAS_WORKER},
         'anyWorker', EXISTS (SELECT FROM certeza.workers WHERE expires_at > certeza.now()),
         'follows', (SELECT run_id FROM certeza.run_keys k WHERE q.state = 'held'
                     AND (k.tenant, k.workflow, k.rule, k.key) = (r.tenant, r.workflow, r.rule, r.key)),
         'effects', (
           SELECT coalesce(jsonb_agg(jsonb_build_object('id', l.effect_id, 'step', l.step, 'state', fx.state)), '[]')
           FROM certeza.effect_links l, LATERAL (SELECT state FROM certeza.effects WHERE id = l.effect_id LIMIT 1) fx
           WHERE l.run_id = r.id AND l.status = 'awaiting' AND fx.state <> 'closed')) END) ORDER BY n), '[]')
     FROM jsonb_array_elements_text(p) WITH ORDINALITY asked (id, n)
       CROSS JOIN LATERAL (SELECT * FROM certeza.runs WHERE id = asked.id::uuid LIMIT 1) r
       LEFT JOIN LATERAL (SELECT * FROM certeza.run_ends WHERE run_id = r.id LIMIT 1) e ON true
       LEFT JOIN LATERAL (SELECT * FROM certeza.queue WHERE id = r.id LIMIT 1) q ON true);
   END`,
)

// Each may hold an input and an output of the largest size.
const MOST_PER_READ = 50

/** In the order given, leaving out those that do not exist. */
export async function readRunRows(sql: Sql, ids: string[]): Promise<RunRow[]> {
  const rows: RunRow[] = []
  for (let done = 0; done < ids.length; done += MOST_PER_READ) {
    rows.push(...(await sql.call(readRuns, ids.slice(done, done + MOST_PER_READ))))
  }
  return rows
}
