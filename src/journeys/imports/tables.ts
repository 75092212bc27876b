export const importTables = `
CREATE TABLE certeza.imports (
  id uuid PRIMARY KEY,
  tenant text COLLATE "C" NOT NULL,
  name text,
  status text NOT NULL,
  settings jsonb NOT NULL,
  plan jsonb,                            -- how its rows are read, settled when it starts
  total int NOT NULL,
  line int NOT NULL DEFAULT 0,           -- the last one that has been dealt with
  created int NOT NULL DEFAULT 0,
  updated int NOT NULL DEFAULT 0,
  unchanged int NOT NULL DEFAULT 0,
  failed int NOT NULL DEFAULT 0,
  enrolled int NOT NULL DEFAULT 0,
  properties text[] NOT NULL DEFAULT '{}', -- those that it has loaded rows for
  run_id uuid,
  author text NOT NULL,
  created_at timestamptz NOT NULL,
  ended_at timestamptz
);
CREATE INDEX imports_by_tenant ON certeza.imports (tenant, id);

CREATE TABLE certeza.import_errors (
  import uuid,
  line int,
  code text NOT NULL,
  field text,
  first_line int,
  PRIMARY KEY (import, line)
);

-- The reservations that an import has met, until it ends.
CREATE TABLE certeza.import_keys (
  import uuid,
  key text COLLATE "C",
  line int NOT NULL,
  PRIMARY KEY (import, key)
);

CREATE TABLE certeza.import_mappings (
  tenant text COLLATE "C",
  layout text COLLATE "C",               -- a hash of the names of the file's columns
  mapping jsonb NOT NULL,
  import uuid NOT NULL,                  -- the last one to use it
  PRIMARY KEY (tenant, layout)
)`
