export const sourceTables = `
CREATE TABLE certeza.sources (
  tenant text COLLATE "C",
  id text COLLATE "C",
  uid uuid NOT NULL UNIQUE,              -- a source that is made again under its id is another
  settings jsonb NOT NULL,
  secret text,                           -- sealed: what its request signs in with
  token text NOT NULL,                   -- sealed: the secret in its URL
  token_hash text NOT NULL UNIQUE,
  heard_at timestamptz,
  created_at timestamptz NOT NULL,
  PRIMARY KEY (tenant, id)
);

CREATE TABLE certeza.source_deliveries (
  source uuid,
  id uuid,
  key text COLLATE "C",                  -- the same for a delivery that is sent again
  type text,
  reservation text COLLATE "C",
  property text,                         -- as the hotel system calls it
  payload text,                          -- sealed, and only until it has been dealt with
  status text NOT NULL,
  reason text,
  detail text,
  event text,
  enrolled int NOT NULL DEFAULT 0,
  attempts int NOT NULL DEFAULT 0,
  copies int NOT NULL DEFAULT 1,
  received_at timestamptz NOT NULL,
  PRIMARY KEY (source, id),
  UNIQUE (key, source)
);
CREATE INDEX source_deliveries_pending ON certeza.source_deliveries (reservation, source, id) WHERE status = 'pending'`
