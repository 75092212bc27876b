import type { Encoded } from '../../core/codec.ts'
import type { Sql } from '../../store/database.ts'
import { routine } from '../../store/routine.ts'
import type { Capacity } from '../capacity/definition.ts'
import { CLEANED_UP } from '../runs/cleaned-up.ts'
import type { Confinement } from '../runs/locate.ts'
import type { Evidence } from './call.ts'
import { type Decision, type Demand, decide, type Situation } from './decide.ts'
import type { Effect, Policy } from './definition.ts'
import { factsOf } from './facts.ts'
import { type Answered, append, type LedgerEvent, type NewEvent } from './ledger.ts'
import type { EffectState } from './state.ts'

/** The effects that this process has the code of, by name. */
export type EffectRegistry = ReadonlyMap<string, Effect>

export interface Awaiting {
  runId: string
  step: string
  optional: boolean
  paused: boolean
}

/** An effect as stored, with everything that deciding about it needs. */
export interface EffectRecord {
  id: string
  tenant: string
  name: string
  intent: string
  generation: number
  replaces: string | null
  replacedBy: string | null
  runId: string
  step: string
  input: Encoded
  asked: Encoded | null
  policy: Policy
  /** `perCall` if it was given in place of the effect's own. */
  capacity: (Capacity & { perCall?: boolean }) | null
  ledger: readonly LedgerEvent[]
  result: Encoded | null
  /** As last saved. */
  state: EffectState
  confirmed: boolean
  duplicates: number
  revision: number
  createdAt: number
  doubtedAt: number | null
  settledAt: number | null
  now: number
  awaiting: Awaiting[]
  /** A run took it as optional and carried on without it. */
  wentOn: boolean
  /** The run that last asked for it has failed, and has not been rerun. */
  runFailed: boolean
  /** That run has cleaned up after failing, which may have undone what led to the effect. */
  cleanedUp: boolean
  /** When the newest rerun of its run failed. Only if a person or a callback has confirmed it. */
  lastFailedAt: number | null
  job: { state: string; fence: number; revision: number } | null
}

const LAST_FAILED_AT = `(
  WITH RECURSIVE reruns (id, next) AS (
    SELECT NULL::uuid, e.run_id
    UNION ALL
    SELECT next, (SELECT id FROM certeza.runs WHERE rerun_of = next) FROM reruns WHERE next IS NOT NULL)
  SELECT (SELECT certeza.ms(ended_at) FROM certeza.run_ends WHERE run_id = reruns.id AND status = 'failed')
  FROM reruns WHERE next IS NULL)`

/** SQL: the effect `e` as an EffectRecord. */
export const RECORD = `jsonb_build_object(
  'id', e.id, 'tenant', e.tenant, 'name', e.name, 'intent', e.intent, 'generation', e.generation,
  'replaces', e.replaces, 'replacedBy', e.replaced_by, 'runId', e.run_id, 'step', e.step, 'input', e.input,
  'asked', e.asked, 'policy', e.policy, 'capacity', e.capacity, 'ledger', e.ledger, 'result', e.result,
  'state', e.state, 'confirmed', e.certainty = 'confirmed', 'duplicates', e.duplicates, 'revision', e.revision,
  'createdAt', certeza.ms(e.created_at), 'doubtedAt', certeza.ms(e.doubted_at),
  'settledAt', certeza.ms(e.settled_at), 'now', certeza.ms(certeza.now()),
  'awaiting', (
    SELECT coalesce(jsonb_agg(jsonb_build_object(
      'runId', l.run_id, 'step', l.step, 'optional', l.optional, 'paused', q.paused IS NOT NULL)), '[]')
    FROM certeza.effect_links l, LATERAL (SELECT paused FROM certeza.queue WHERE id = l.run_id LIMIT 1) q
    WHERE l.effect_id = e.id AND l.status = 'awaiting'),
  'wentOn', (SELECT true FROM certeza.effect_links WHERE effect_id = e.id AND status = 'went_on' LIMIT 1) IS TRUE,
  'runFailed', (SELECT status FROM certeza.run_ends WHERE run_id = e.run_id) IS NOT DISTINCT FROM 'failed'
               AND (SELECT id FROM certeza.runs WHERE rerun_of = e.run_id) IS NULL,
  'cleanedUp', CASE WHEN e.certainty = 'not_started' THEN ${CLEANED_UP('e.run_id')} ELSE false END,
  'lastFailedAt', CASE WHEN e.ledger @> '[{"action": "confirm"}]' OR e.ledger @> '[{"type": "report"}]'
                  THEN ${LAST_FAILED_AT} END,
  'job', (SELECT jsonb_build_object('state', state, 'fence', fence, 'revision', revision)
          FROM certeza.queue WHERE id = e.id))`

// The awaiting runs are locked too, so a cancel or pause is either seen or comes after the decision.
// Every generation is, so that two which confirm together still notice each other.
const lockRecord = routine<{ id: string; tenant: string | null }, EffectRecord | null>(
  'lock_effect',
  `DECLARE target uuid := p->>'id'; effect record;
   BEGIN
     SELECT intent, tenant INTO effect FROM certeza.effects WHERE id = target;
     IF NOT FOUND OR effect.tenant <> p->>'tenant' THEN RETURN NULL; END IF;
     PERFORM FROM certeza.queue WHERE id = ANY (target || ARRAY(
       SELECT run_id FROM certeza.effect_links WHERE effect_id = target AND status = 'awaiting'))
     ORDER BY id FOR UPDATE;
     PERFORM FROM certeza.effects WHERE intent = effect.intent AND tenant = effect.tenant ORDER BY generation FOR UPDATE;
     RETURN (SELECT ${RECORD} FROM certeza.effects e WHERE e.id = target);
   END`,
)

export async function lockEffect(
  sql: Sql,
  registry: EffectRegistry,
  id: string,
  tenant?: Confinement,
): Promise<EffectRecord | undefined> {
  const record = await sql.call(lockRecord, { id, tenant: tenant ?? null })
  return record ? refresh(record, registry) : undefined
}

const INTERRUPTED = {
  name: 'Interrupted',
  message: 'The worker died or lost its lease before an answer was recorded',
}

/** Brings a record up to what is known now: the contract and limits in force, and unanswered attempts. */
export function refresh(record: EffectRecord, registry: EffectRegistry): EffectRecord {
  const effect = registry.get(record.name)
  record.policy = effect?.policy ?? record.policy
  const own = effect?.options.capacity
  if (own && own.name === record.capacity?.name && !record.capacity.perCall) record.capacity = own
  const { job } = record
  for (const { attempt, answer, fence } of factsOf(record.ledger).attempts) {
    if (answer || (job?.state === 'running' && job.fence === fence)) continue
    note(record, { type: 'answer', attempt, outcome: 'unknown', error: INTERRUPTED })
  }
  return record
}

/** Adds an event in memory. The first result that comes with one is kept. */
export function note(record: EffectRecord, event: NewEvent, result?: Encoded): void {
  record.ledger = append(record.ledger, { ...event, at: record.now })
  record.result ??= result ?? null
}

/**
 * Adds what a send or a lookup found. If that shows that nothing was sent, after a run went on
 * believing that it may have been, the send is still owed: closing it would lose it, and ask nobody.
 */
export function noteEvidence(record: EffectRecord, { event, result }: Evidence<NewEvent>): void {
  const isOwed = event.type === 'answer' && clearsLastDoubt(record, event) && isLeftBehind(record)
  note(record, isOwed ? { ...event, unawaited: true } : event, result)
}

function clearsLastDoubt({ ledger }: EffectRecord, { attempt, outcome }: Answered): boolean {
  if (outcome !== 'not_started' && outcome !== 'deferred') return false
  return factsOf(ledger).doubtful.every((doubt) => doubt.attempt === attempt)
}

function isLeftBehind({ state, wentOn, awaiting }: EffectRecord): boolean {
  return state === 'needs_person' && wentOn && awaiting.length === 0
}

// Asked before each send: the run may be cancelled, or undo what led to the effect, at any time.
function isStillWanted({ wentOn, runFailed, cleanedUp }: EffectRecord): boolean {
  return wentOn && !runFailed && !cleanedUp
}

export interface Standing extends Situation {
  decision: Decision
  state: EffectState
}

export function standingOf(record: EffectRecord): Standing {
  const { id, ledger, policy, awaiting, now } = record
  const facts = factsOf(ledger)
  facts.ordered ||= facts.owed && isStillWanted(record)
  // The end of an id is random.
  const chance = Number.parseInt(id.slice(-4), 16) / 0x10000
  const situation = { facts, policy, demand: demandOf(awaiting), now, chance }
  const decision = decide(situation)
  return { ...situation, decision, state: stateOf(situation, decision) }
}

function demandOf(awaiting: Awaiting[]): Demand {
  if (awaiting.length === 0) return 'none'
  return awaiting.every(({ paused }) => paused) ? 'paused' : 'awaited'
}

function stateOf({ facts }: Situation, { next }: Decision): EffectState {
  if (next === 'close') return 'closed'
  if (next === 'person') return 'needs_person'
  // An attempt in flight is not yet a doubt.
  return facts.doubtful.some(({ answer }) => answer !== undefined) ? 'checking' : 'sending'
}
