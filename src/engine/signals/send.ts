import type { Encoded } from '../../core/codec.ts'
import { routine } from '../../store/routine.ts'
import { PERFORM_AWAIT_STANDBY } from '../../store/standby.ts'
import { postMessages } from '../journal/messages.ts'
import { IS_RUN } from '../queue/lanes.ts'

export interface NewSignal {
  /** Null for any tenant; only with `runId`. */
  tenant: string | null
  runId?: string
  workflow?: string
  runKey?: string
  name: string
  /** The caller's, or one made for the occasion, which makes the write safe to repeat. */
  key: string
  value: Encoded
}

export interface SignalFate {
  runId: string | null
  fate: 'delivered' | 'repeated' | 'missing' | 'completed' | 'failed' | 'cancelled'
}

// A coalesce key is let go when its last run ends, which must read as ended and not as missing.
const RUN_WITH_KEY = `coalesce(
  (SELECT k.run_id FROM unnest(ARRAY['key', 'dedupe', 'coalesce']) rules (rule), LATERAL (
     SELECT run_id FROM certeza.run_keys
     WHERE (tenant, workflow, rule, key) = (signal.tenant, signal.workflow, rules.rule, signal."runKey")
     LIMIT 1) k LIMIT 1),
  (SELECT id FROM (SELECT * FROM certeza.runs WHERE key = signal."runKey" ORDER BY id DESC OFFSET 0) r
   WHERE tenant = signal.tenant AND workflow = signal.workflow LIMIT 1))`

/** Delivers signals in the order given, and says what became of each. */
export const sendSignals = routine<NewSignal[], SignalFate[]>(
  'send_signals',
  `DECLARE signal record; addressed uuid; target uuid; live boolean; fate text; once text; fates jsonb := '[]';
   BEGIN
     PERFORM FROM certeza.queue
     WHERE id = ANY (ARRAY(SELECT (s->>'runId')::uuid FROM jsonb_array_elements(p) s)) ORDER BY id FOR UPDATE;
     FOR signal IN SELECT * FROM jsonb_to_recordset(p)
       s (tenant text, "runId" uuid, workflow text, "runKey" text, name text, key text, value text)
     LOOP
       -- A key can pass to the next run while we wait for the lock of the one that had it.
       target := NULL; live := false;
       LOOP
         IF signal."runId" IS NOT NULL THEN
           SELECT id INTO addressed FROM certeza.runs
           WHERE id = signal."runId" AND tenant = coalesce(signal.tenant, tenant);
         ELSE
           addressed := ${RUN_WITH_KEY};
         END IF;
         EXIT WHEN addressed IS NOT DISTINCT FROM target;
         target := addressed;
         PERFORM FROM certeza.queue q WHERE id = target AND ${IS_RUN} FOR UPDATE;
         live := FOUND;
         EXIT WHEN live;
       END LOOP;
       fate := CASE WHEN live THEN 'delivered'
                    ELSE coalesce((SELECT status FROM certeza.run_ends WHERE run_id = target), 'missing') END;
       -- It begins with the run's id, which carrySignals replaces.
       once := concat_ws(' ', target, length(signal.name), signal.name, signal.key);
       IF EXISTS (SELECT FROM certeza.messages WHERE key = once) THEN
         fate := 'repeated';
       ELSIF fate = 'delivered' THEN
         PERFORM ${postMessages}(jsonb_build_array(jsonb_build_object(
           'runId', target, 'kind', 'signal', 'name', signal.name, 'key', once, 'value', signal.value)));
       END IF;
       fates := fates || jsonb_build_object('runId', target, 'fate', fate);
     END LOOP;
     ${PERFORM_AWAIT_STANDBY};
     RETURN fates;
   END`,
)
