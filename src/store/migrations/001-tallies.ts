// What lists and counts would otherwise have to scan for. Triggers keep it, so it commits with the
// rows that it describes, whichever statement wrote them.

/** SQL: counts each row of `facts` (tenant, kind, name, measure, time, amount) towards a tally. */
const note = (facts: string): string => `
  INSERT INTO certeza.tally_changes
  SELECT tenant, kind, name, measure, date_bin('1 minute', at, 'epoch'), sum(amount)
  FROM (${facts}) facts (tenant, kind, name, measure, at, amount)
  GROUP BY 1, 2, 3, 4, 5 HAVING sum(amount) <> 0`

// A trigger's plan lasts as long as its connection, and may be made while the tables are empty.
const BY_INDEX = 'SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off'

const TRANSITIONS = {
  insert: 'NEW TABLE AS added',
  update: 'NEW TABLE AS added OLD TABLE AS removed',
  delete: 'OLD TABLE AS removed',
}

type Event = keyof typeof TRANSITIONS

/** Once for each statement, so a batch of a thousand runs pays for one. */
const after = (event: Event, table: string, statement: string, settings = ''): string => `
  CREATE FUNCTION certeza.after_${table}_${event}() RETURNS trigger LANGUAGE plpgsql ${settings}
    AS $$ BEGIN ${statement}; RETURN NULL; END $$;
  CREATE TRIGGER after_${event} AFTER ${event} ON certeza.${table} REFERENCING ${TRANSITIONS[event]}
    EXECUTE FUNCTION certeza.after_${table}_${event}();`

/** Counts a row in as it is written, and its earlier self out. */
function tallied(
  table: string,
  events: Event[],
  facts: (rows: string, sign: number) => string,
): string {
  const [added, removed] = [facts('added', 1), facts('removed', -1)]
  const changes = { insert: added, update: `${added} UNION ALL ${removed}`, delete: removed }
  return events.map((event) => after(event, table, note(changes[event]))).join('')
}

const queued = (rows: string, sign: number): string => `
  SELECT tenant, 'queue', lane,
         CASE WHEN paused IS NULL AND state IN ('ready', 'suspect') THEN 'backlog'
              ELSE certeza.live_status(state, paused, activity) END, certeza.now(), ${sign}
  FROM ${rows} WHERE workflow IS NOT NULL`

const started = (rows: string, sign: number): string =>
  `SELECT tenant, 'run', workflow, 'started', created_at, ${sign} FROM ${rows}`

const effects = (rows: string, sign: number): string => `
  SELECT tenant, 'effect', name, measure, created_at, ${sign} * amount FROM ${rows}, LATERAL (VALUES
    ('created', 1), ('confirmed', (certainty = 'confirmed')::int), ('duplicates', duplicates), ('repeats', repeats),
    ('checking', (state = 'checking')::int), ('needs_person', (state = 'needs_person')::int)) m (measure, amount)
  WHERE amount <> 0`

const openTasks = (rows: string, sign: number): string =>
  `SELECT tenant, 'task', '', 'open', created_at, ${sign} FROM ${rows} WHERE status = 'open'`

// A run counts once for each effect name that it asked for, at the time of its last such effect.
const ENDED = `
  SELECT tenant, 'run', workflow, status, ended_at, 1 FROM added
  UNION ALL
  SELECT added.tenant, 'effect', e.name, 'runs_closed', max(e.created_at), 1 FROM added,
    LATERAL (SELECT effect_id FROM certeza.effect_links WHERE run_id = added.run_id AND step <> '' OFFSET 0) l,
    LATERAL (SELECT name, created_at FROM certeza.effects WHERE id = l.effect_id LIMIT 1) e
  GROUP BY added.run_id, added.tenant, e.name`

const UNRESOLVED = `state IN ('checking', 'needs_person')`

// The lock makes a change of the effect's state wait, and so see the rows that this adds.
const LINKED = `
  PERFORM certeza.spread_doubt(e.id, added.run_id) FROM added,
    LATERAL (SELECT id FROM certeza.effects WHERE id = added.effect_id AND ${UNRESOLVED} FOR SHARE) e`

export const tallyTables = `
-- Writers only append here, so they never wait for each other. Workers fold it into tallies.
CREATE TABLE certeza.tally_changes (
  tenant text COLLATE "C" NOT NULL,
  kind text COLLATE "C" NOT NULL,        -- run, queue, effect or task
  name text COLLATE "C" NOT NULL,        -- the workflow, the lane or the effect's name
  measure text COLLATE "C" NOT NULL,
  at timestamptz NOT NULL,
  amount bigint NOT NULL
) WITH (autovacuum_vacuum_cost_delay = 0);

CREATE TABLE certeza.tallies (
  kind text COLLATE "C",
  span_ms int,                           -- a minute, an hour, a day, or 0 for all time
  tenant text COLLATE "C",
  at_ms bigint,
  name text COLLATE "C",
  measure text COLLATE "C",
  amount bigint NOT NULL,
  expires_at timestamptz,
  PRIMARY KEY (kind, span_ms, tenant, at_ms, name, measure)
);
CREATE INDEX tallies_expiring ON certeza.tallies (expires_at) WHERE expires_at IS NOT NULL;

${tallied('runs', ['insert'], started)}
${after('insert', 'run_ends', note(ENDED), BY_INDEX)}
${tallied('queue', ['insert', 'update', 'delete'], queued)}
${tallied('effects', ['insert', 'update'], effects)}
${tallied('tasks', ['insert', 'update'], openTasks)}

-- Each unresolved effect, with every run that asked for it and the parents of those.
CREATE TABLE certeza.run_doubts (
  run_id uuid,
  effect_id uuid,
  tenant text COLLATE "C" NOT NULL,
  workflow text COLLATE "C" NOT NULL,
  created_at timestamptz NOT NULL,       -- the run's
  PRIMARY KEY (run_id, effect_id)
);
CREATE INDEX run_doubts_by_effect ON certeza.run_doubts (effect_id) WHERE effect_id IS NOT NULL;
CREATE INDEX run_doubts_listed ON certeza.run_doubts (tenant, workflow, created_at, run_id) WHERE tenant IS NOT NULL;

CREATE FUNCTION certeza.spread_doubt(effect uuid, run uuid) RETURNS void LANGUAGE plpgsql ${BY_INDEX} AS $$
  BEGIN
    WHILE run IS NOT NULL LOOP
      INSERT INTO certeza.run_doubts SELECT id, effect, tenant, workflow, created_at FROM certeza.runs WHERE id = run
      ON CONFLICT DO NOTHING;
      run := (SELECT parent_id FROM certeza.runs WHERE id = run AND attached);
    END LOOP;
  END $$;

CREATE FUNCTION certeza.review_doubt(effect uuid) RETURNS void LANGUAGE plpgsql ${BY_INDEX} AS $$
  DECLARE unresolved boolean := (SELECT ${UNRESOLVED} FROM certeza.effects WHERE id = effect FOR SHARE);
  BEGIN
    DELETE FROM certeza.run_doubts WHERE effect_id = effect;
    PERFORM certeza.spread_doubt(effect, run_id) FROM certeza.effect_links WHERE effect_id = effect AND unresolved;
  END $$;

${after('insert', 'effect_links', LINKED, BY_INDEX)}

CREATE FUNCTION certeza.after_doubt() RETURNS trigger LANGUAGE plpgsql
  AS $$ BEGIN PERFORM certeza.review_doubt(NEW.id); RETURN NULL; END $$;
CREATE TRIGGER after_doubt AFTER UPDATE ON certeza.effects FOR EACH ROW
  WHEN ((OLD.${UNRESOLVED}) <> (NEW.${UNRESOLVED})) EXECUTE FUNCTION certeza.after_doubt();

CREATE FUNCTION certeza.after_adoption() RETURNS trigger LANGUAGE plpgsql ${BY_INDEX} AS $$
  BEGIN
    PERFORM certeza.review_doubt(effect_id) FROM certeza.run_doubts WHERE run_id = NEW.id;
    RETURN NULL;
  END $$;
CREATE TRIGGER after_adoption AFTER UPDATE OF parent_id ON certeza.runs FOR EACH ROW
  EXECUTE FUNCTION certeza.after_adoption()`
