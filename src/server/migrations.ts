import type { Migrations } from '../store/migrate.ts'
import { eventTables } from './events/tables.ts'
import { eventTriggers } from './events/triggers.ts'

const accessTables = `
CREATE TABLE certeza.settings (name text PRIMARY KEY, value text NOT NULL);

-- Those that have written through the API. The others are found in runs.
CREATE TABLE certeza.tenants (tenant text COLLATE "C" PRIMARY KEY);

CREATE TABLE certeza.api_keys (
  id uuid PRIMARY KEY,
  tenant text COLLATE "C" NOT NULL,
  name text NOT NULL,
  role text NOT NULL,
  hash text NOT NULL UNIQUE,
  ending text NOT NULL,      -- the secret's last characters, by which a person knows it
  author text NOT NULL,
  created_at timestamptz NOT NULL,
  revoked_at timestamptz
);
CREATE INDEX api_keys_by_tenant ON certeza.api_keys (tenant, id);

CREATE TABLE certeza.sessions (
  hash text PRIMARY KEY,
  kind text NOT NULL,        -- cookie, or link: one that can be exchanged once for a cookie
  key_hash text NOT NULL,    -- it is good only while this key is
  expires_at timestamptz NOT NULL
);
CREATE INDEX sessions_by_expiry ON certeza.sessions (expires_at);

CREATE TABLE certeza.idempotency_keys (
  tenant text COLLATE "C",
  key text COLLATE "C",
  fingerprint text NOT NULL,
  response text,
  expires_at timestamptz NOT NULL,
  PRIMARY KEY (tenant, key)
);
CREATE INDEX idempotency_keys_by_expiry ON certeza.idempotency_keys (expires_at)`

export const serverMigrations: Migrations = {
  module: 'server',
  steps: [[accessTables, eventTables, eventTriggers].join(';\n')],
}
