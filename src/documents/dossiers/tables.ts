/** Like the documents' tables, these hold references and never a document's values. */
export const dossierTables = `
-- Every change to a dossier locks this row: after its documents' rows, and before any run's.
CREATE TABLE certeza.dossiers (
  tenant text COLLATE "C",
  id text COLLATE "C",
  uid uuid NOT NULL,                     -- orders lists
  type text COLLATE "C" NOT NULL,
  type_version int NOT NULL,
  name text,
  search text,                           -- its name without accents or case
  version int NOT NULL DEFAULT 0,
  revision int NOT NULL DEFAULT 0,       -- counts all that calls for a review: versions, requests, people
  reviewed int NOT NULL DEFAULT 0,       -- the revision that was last reviewed
  urgent int NOT NULL DEFAULT 0,         -- the last revision that is not to wait for documents in flight
  complete boolean NOT NULL,
  missing jsonb NOT NULL,
  review int,                            -- the review of this revision, once there is one
  verdict text,                          -- these two repeat that review's, for lists
  choice text,
  run_id uuid,
  created_at timestamptz NOT NULL,
  updated_at timestamptz NOT NULL,
  erased_at timestamptz,
  PRIMARY KEY (tenant, id)
);
CREATE INDEX dossiers_by_tenant ON certeza.dossiers (tenant, uid);
CREATE INDEX dossiers_by_type ON certeza.dossiers (tenant, type, uid);
CREATE INDEX dossiers_by_verdict ON certeza.dossiers (tenant, coalesce(verdict, 'none'), coalesce(choice, 'none'), uid);
CREATE INDEX dossiers_by_completeness ON certeza.dossiers (tenant, complete, uid);

CREATE TABLE certeza.dossier_documents (
  tenant text COLLATE "C",
  dossier text COLLATE "C",
  document uuid,
  version int NOT NULL,
  types jsonb NOT NULL,                  -- one for each section
  arrivals jsonb NOT NULL,               -- by type, the dossier's version that brought it
  request uuid,
  filed_at timestamptz NOT NULL,
  PRIMARY KEY (tenant, dossier, document)
);

CREATE TABLE certeza.dossier_requests (
  tenant text COLLATE "C",
  dossier text COLLATE "C",
  id uuid,
  type text,
  description text,
  version int NOT NULL,                  -- the dossier's, when it was made
  status text NOT NULL,
  document uuid,
  task_run uuid,
  author text NOT NULL,
  created_at timestamptz NOT NULL,
  closed_at timestamptz,
  PRIMARY KEY (tenant, dossier, id)
);

CREATE TABLE certeza.dossier_reviews (
  tenant text COLLATE "C",
  dossier text COLLATE "C",
  number int,
  version int NOT NULL,
  type_version int NOT NULL,
  score float8,
  judgement jsonb NOT NULL,
  run_id uuid NOT NULL,
  task_run uuid,
  decision jsonb,
  created_at timestamptz NOT NULL,
  PRIMARY KEY (tenant, dossier, number)
);

CREATE TABLE certeza.dossier_history (
  tenant text COLLATE "C",
  dossier text COLLATE "C",
  number int,
  entry jsonb NOT NULL,
  at timestamptz NOT NULL,
  PRIMARY KEY (tenant, dossier, number)
)`
