import { DELIVERY } from './event.ts'

const HEARS = (type: string): string =>
  `${type} = ANY (l.events) AND l.expires_at > statement_timestamp()`

// Usually true, and much cheaper to ask than it is to insert nothing.
const NO_STREAMS = 'NOT EXISTS (SELECT FROM certeza.stream_listeners)'

const functions = `
CREATE FUNCTION certeza.new_event(whose text, kind text, data json) RETURNS json LANGUAGE sql
  RETURN json_build_object('id', gen_random_uuid(), 'type', kind,
    'timestamp', to_char(certeza.now() AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"'), 'tenant', whose, 'data', data);

CREATE FUNCTION certeza.raise_event(whose text, kind text, data json) RETURNS void LANGUAGE plpgsql AS $$
DECLARE raised json := certeza.new_event(whose, kind, data);
BEGIN
  INSERT INTO certeza.deliveries (subscription, event)
  SELECT uid, raised FROM certeza.subscriptions WHERE tenant = whose AND kind = ANY (events);
  INSERT INTO certeza.stream_inbox (process, tenant, event)
  SELECT process, tenant, raised FROM certeza.stream_listeners l WHERE tenant = whose AND ${HEARS('kind')};
END $$;

CREATE FUNCTION certeza.on_runs_ended() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE whose text; listening boolean; run record;
BEGIN
  IF ${NO_STREAMS} AND NOT EXISTS (SELECT FROM certeza.subscriptions) THEN RETURN NULL; END IF;
  FOR whose, listening IN
    SELECT t.tenant, EXISTS (SELECT FROM certeza.stream_listeners l WHERE l.tenant = t.tenant AND ${HEARS("'run.ended'")})
    FROM (SELECT DISTINCT tenant FROM changed) t
  LOOP
    CONTINUE WHEN NOT listening AND NOT EXISTS (SELECT FROM certeza.subscriptions WHERE tenant = whose);
    FOR run IN
      SELECT e.status, r.* FROM changed e,
        LATERAL (SELECT id, workflow, version, parent_id FROM certeza.runs WHERE id = e.run_id LIMIT 1) r
      WHERE e.tenant = whose
    LOOP
      IF run.workflow <> '${DELIVERY}' THEN
        PERFORM certeza.raise_event(whose, 'run.ended', json_build_object('runId', run.id,
          'workflow', run.workflow, 'version', run.version, 'status', run.status, 'parentId', run.parent_id));
      ELSE
        -- Here rather than in the workflow, which a cancellation can skip.
        UPDATE certeza.deliveries SET ended_at = certeza.now(), status = CASE WHEN EXISTS (
          SELECT FROM certeza.effect_links l WHERE l.run_id = run.id
            AND (SELECT certainty = 'confirmed' FROM certeza.effects WHERE id = l.effect_id)
        ) THEN 'delivered' ELSE 'failed' END WHERE run_id = run.id;
      END IF;
    END LOOP;
  END LOOP;
  RETURN NULL;
END $$;

CREATE FUNCTION certeza.on_person_needed() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  PERFORM certeza.raise_event(new.tenant, 'effect.needs_person', json_build_object('effectId', new.id,
    'runId', new.run_id, 'name', new.name, 'step', new.step, 'certainty', new.certainty));
  RETURN NULL;
END $$;

CREATE FUNCTION certeza.on_task_opened() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  PERFORM certeza.raise_event(new.tenant, 'task.opened',
    json_build_object('taskId', new.id, 'runId', new.run_id, 'step', new.step));
  RETURN NULL;
END $$;

CREATE FUNCTION certeza.on_rows_changed() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF ${NO_STREAMS} THEN RETURN NULL; END IF;
  INSERT INTO certeza.stream_inbox (process, tenant, topic)
  SELECT process, tenant, tg_argv[0] FROM certeza.stream_listeners l
  WHERE tenant = ANY (ARRAY(SELECT DISTINCT tenant FROM changed)) AND ${HEARS("'change'")};
  RETURN NULL;
END $$;

CREATE FUNCTION certeza.on_row_changed() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF ${NO_STREAMS} THEN RETURN NULL; END IF;
  INSERT INTO certeza.stream_inbox (process, tenant, topic)
  SELECT process, tenant, tg_argv[0] FROM certeza.stream_listeners l
  WHERE tenant = coalesce(new.tenant, old.tenant) AND ${HEARS("'change'")};
  RETURN NULL;
END $$`

const PER_STATEMENT = 'REFERENCING NEW TABLE AS changed FOR EACH STATEMENT'

// Triggers see the writes of every process, those that know nothing of a server too. What the
// engine writes in batches has one call for each batch.
const triggers = `
CREATE TRIGGER run_ended AFTER INSERT ON certeza.run_ends ${PER_STATEMENT} EXECUTE FUNCTION certeza.on_runs_ended();
CREATE TRIGGER task_opened AFTER INSERT ON certeza.tasks FOR EACH ROW EXECUTE FUNCTION certeza.on_task_opened();
CREATE TRIGGER person_needed AFTER UPDATE OF state ON certeza.effects FOR EACH ROW
  WHEN (new.state = 'needs_person' AND old.state <> new.state AND NOT starts_with(new.name, '${DELIVERY}.'))
  EXECUTE FUNCTION certeza.on_person_needed();

CREATE TRIGGER changed AFTER INSERT ON certeza.runs ${PER_STATEMENT} EXECUTE FUNCTION certeza.on_rows_changed('runs');
CREATE TRIGGER changed AFTER INSERT ON certeza.journal ${PER_STATEMENT} EXECUTE FUNCTION certeza.on_rows_changed('runs');
CREATE TRIGGER changed AFTER INSERT ON certeza.run_ends ${PER_STATEMENT} EXECUTE FUNCTION certeza.on_rows_changed('runs');
CREATE TRIGGER changed AFTER UPDATE ON certeza.effects ${PER_STATEMENT} EXECUTE FUNCTION certeza.on_rows_changed('effects');
CREATE TRIGGER changed AFTER UPDATE OF paused, cancelled ON certeza.queue FOR EACH ROW
  WHEN ((old.paused, old.cancelled) IS DISTINCT FROM (new.paused, new.cancelled))
  EXECUTE FUNCTION certeza.on_row_changed('runs');
CREATE TRIGGER changed AFTER INSERT OR UPDATE ON certeza.tasks FOR EACH ROW EXECUTE FUNCTION certeza.on_row_changed('tasks');
CREATE TRIGGER changed AFTER INSERT OR DELETE OR UPDATE OF state ON certeza.capacity_tickets FOR EACH ROW
  EXECUTE FUNCTION certeza.on_row_changed('capacities')`

export const eventTriggers = [functions, triggers].join(';\n')
