import type { Encoded } from '../../core/codec.ts'
import { routine } from '../../store/routine.ts'
import { PERFORM_AWAIT_STANDBY } from '../../store/standby.ts'

/** `step` guards a detached run against being started again by a rerun. */
export type StartRule = 'key' | 'dedupe' | 'coalesce' | 'step'

export interface NewRun {
  id: string
  tenant: string
  workflow: string
  version: number
  lane: string
  input: Encoded
  priority: number
  at?: number
  rule?: StartRule
  key?: string
  windowMs?: number
  parentId?: string
  parentStep?: string
  attached?: boolean
  shielded?: boolean
  scope?: string
  rootId?: string
  originId?: string
  rerunOf?: string
  /** Creates it already claimed by the caller, with a lease of this length. */
  leaseMs?: number
}

/** By the id that was proposed, the starts that another run absorbed. */
export type Absorbed = Record<string, { id: string; differentInput?: Encoded | null }>

const SAME_KEY = `k.tenant = start.tenant AND k.workflow = start.workflow
  AND k.rule = start.rule AND k.key = start.key`

/** Creates runs. Ids come from the caller, so repeating a call creates nothing more. */
export const startRuns = routine<NewRun[], Absorbed>(
  'start_runs',
  `DECLARE start record; holder record; absorbed jsonb := '{}'; held jsonb := '{}'; folds jsonb := '{}';
   BEGIN
     -- In key order, so that two batches cannot deadlock; within a key, in the order given.
     FOR start IN
       SELECT * FROM ROWS FROM (jsonb_to_recordset(jsonb_path_query_array(p, '$[*] ? (@.rule != null)')) AS (
         id uuid, tenant text, workflow text, rule text, key text, "windowMs" bigint, input text, version int, lane text)) WITH ORDINALITY
       ORDER BY tenant, workflow, rule, key, ordinality
     LOOP
       CONTINUE WHEN EXISTS (SELECT FROM certeza.runs WHERE id = start.id);
       LOOP
         INSERT INTO certeza.run_keys (tenant, workflow, rule, key, run_id, expires_at)
         VALUES (start.tenant, start.workflow, start.rule, start.key, start.id,
                 certeza.now() + start."windowMs" * interval '1 millisecond')
         ON CONFLICT DO NOTHING;
         EXIT WHEN FOUND;
         SELECT * INTO holder FROM certeza.run_keys k WHERE ${SAME_KEY} FOR UPDATE;
         CONTINUE WHEN NOT FOUND;
         IF holder.expires_at <= certeza.now() THEN
           UPDATE certeza.run_keys k
           SET run_id = start.id, expires_at = certeza.now() + start."windowMs" * interval '1 millisecond'
           WHERE ${SAME_KEY};
         ELSIF start.rule <> 'coalesce' THEN
           absorbed := absorbed || jsonb_build_object(start.id, jsonb_build_object('id', holder.run_id));
         ELSIF holder.next_id IS NULL THEN
           UPDATE certeza.run_keys k SET next_id = start.id WHERE ${SAME_KEY};
           held := held || jsonb_build_object(start.id, true);
         ELSE
           absorbed := absorbed || jsonb_build_object(start.id, jsonb_build_object('id', holder.next_id));
           folds := folds || jsonb_build_object(holder.next_id, to_jsonb(start));
         END IF;
         EXIT;
       END LOOP;
     END LOOP;

     WITH wanted AS (
       SELECT * FROM jsonb_to_recordset(p) s (
         id uuid, tenant text, workflow text, version int, lane text, input text, priority int, at bigint,
         rule text, key text, "parentId" uuid, "parentStep" text, attached boolean, shielded boolean,
         scope uuid, "rootId" uuid, "originId" uuid, "rerunOf" uuid, "leaseMs" int)
       WHERE rule IS NULL OR NOT absorbed ? id::text),
     created AS (
       INSERT INTO certeza.runs (id, tenant, workflow, version, input, priority, rule, key, parent_id, parent_step,
                                 attached, shielded, scope, root_id, origin_id, rerun_of, created_at)
       SELECT id, tenant, workflow, version, input, priority, rule, key, "parentId", "parentStep",
              attached IS TRUE, shielded IS TRUE, scope, "rootId", "originId", "rerunOf", certeza.now()
       FROM wanted ON CONFLICT (id) DO NOTHING RETURNING id)
     INSERT INTO certeza.queue (id, tenant, lane, priority, workflow, created_at, fence, state, due_at)
     SELECT id, tenant, lane, priority, workflow, certeza.now(), ("leaseMs" IS NOT NULL)::int,
            CASE WHEN "leaseMs" IS NOT NULL THEN 'running' WHEN held ? id::text THEN 'held'
                 WHEN certeza.at(at) > certeza.now() THEN 'scheduled' ELSE 'ready' END,
            greatest(certeza.at(at), certeza.now() + coalesce("leaseMs", 0) * interval '1 millisecond')
     FROM wanted WHERE (id IN (SELECT id FROM created)) IS TRUE; -- IS TRUE makes it a hashed lookup, not a join

     ${PERFORM_AWAIT_STANDBY};
     IF absorbed = '{}' THEN RETURN absorbed; END IF;
     -- An input fits only the version that it was given for, so a follower takes both.
     UPDATE certeza.runs SET input = folds #>> ARRAY[id::text, 'input'], version = (folds #>> ARRAY[id::text, 'version'])::int
     WHERE id = ANY (ARRAY(SELECT jsonb_object_keys(folds)::uuid));
     UPDATE certeza.queue SET lane = folds #>> ARRAY[id::text, 'lane']
     WHERE id = ANY (ARRAY(SELECT jsonb_object_keys(folds)::uuid)) AND lane <> folds #>> ARRAY[id::text, 'lane'];
     RETURN (
       SELECT jsonb_object_agg(s.id, absorbed->s.id || jsonb_build_object('differentInput', (
         SELECT r.input FROM certeza.runs r
         WHERE s.rule = 'key' AND r.id = (absorbed #>> ARRAY[s.id, 'id'])::uuid AND r.input <> s.input)))
       FROM jsonb_to_recordset(p) s (id text, rule text, input text) WHERE absorbed ? s.id);
   END`,
)
