/** Nothing here holds a document's text or values: those are in blobs, which the rows name. */
export const documentTables = `
-- Equal uploads share one content: its files, and all that has been read from them.
CREATE TABLE certeza.document_contents (
  id uuid PRIMARY KEY,                   -- random, so that the same bytes start afresh after an erasure
  tenant text COLLATE "C" NOT NULL,
  hash text COLLATE "C" NOT NULL,
  files jsonb NOT NULL,                  -- [{ key, type, size }]
  reader uuid,                           -- the run that is reading its pages
  UNIQUE (tenant, hash)
);

-- Files that are being uploaded, so that those of a crashed upload can be found and deleted.
CREATE TABLE certeza.document_uploads (
  tenant text COLLATE "C",
  id uuid,
  created_at timestamptz NOT NULL,
  PRIMARY KEY (tenant, id)
);

-- Erasures whose run has not seen them through, so that a sweep can if that run is stopped.
CREATE TABLE certeza.document_erasures (
  document uuid PRIMARY KEY,
  tenant text COLLATE "C" NOT NULL,
  prefixes text[] NOT NULL,              -- of the blobs to delete
  due_at timestamptz NOT NULL            -- when no step can write under them any more
);
CREATE INDEX document_erasures_due ON certeza.document_erasures (due_at);

-- Every change to a document, its versions or its sections locks this row first.
CREATE TABLE certeza.documents (
  id uuid PRIMARY KEY,
  tenant text COLLATE "C" NOT NULL,
  pipeline text COLLATE "C" NOT NULL,    -- these three repeat the newest version's, for lists
  status text NOT NULL,
  version int NOT NULL,
  dossier text COLLATE "C",
  request uuid,                          -- the dossier's request that it answers
  filed int,                             -- the version that its dossier holds
  review_run uuid,                       -- the run whose task asks a person about the newest version
  created_at timestamptz NOT NULL,
  updated_at timestamptz NOT NULL
);
CREATE INDEX documents_by_tenant ON certeza.documents (tenant, id);
CREATE INDEX documents_by_status ON certeza.documents (tenant, status, id);
CREATE INDEX documents_in_line ON certeza.documents (tenant, updated_at, id) WHERE status = 'queued';
CREATE INDEX documents_by_pipeline ON certeza.documents (tenant, pipeline, id);
CREATE INDEX documents_on_trial ON certeza.documents (created_at) WHERE pipeline = '~trial';
CREATE INDEX documents_by_dossier ON certeza.documents (tenant, dossier, id) WHERE dossier IS NOT NULL;

CREATE TABLE certeza.document_versions (
  document uuid,
  version int,
  cause text NOT NULL,
  status text NOT NULL,
  content uuid,                          -- null once erased
  names text[] NOT NULL,                 -- of its files
  pipeline text NOT NULL,
  pipeline_version int NOT NULL,
  run_id uuid,
  pages int,
  pages_done int NOT NULL DEFAULT 0,
  error jsonb,
  author text NOT NULL,
  note text,
  created_at timestamptz NOT NULL,
  PRIMARY KEY (document, version)
);
CREATE INDEX document_versions_by_content ON certeza.document_versions (content);
CREATE INDEX document_versions_in_flight ON certeza.document_versions (run_id) WHERE status IN ('queued', 'processing');

CREATE TABLE certeza.document_sections (
  document uuid,
  version int,
  number int,
  pages int[] NOT NULL,
  status text NOT NULL,
  since int NOT NULL,                    -- the version in which it was last set going
  type text,
  run_id uuid,
  findings text,                         -- the blob of what the pipeline found
  edits text,                            -- the blob of what people changed or accepted
  questions jsonb NOT NULL DEFAULT '[]', -- what a person must settle
  warnings jsonb NOT NULL DEFAULT '[]',
  error jsonb,
  PRIMARY KEY (document, version, number)
);
CREATE INDEX document_sections_in_flight ON certeza.document_sections (run_id) WHERE status = 'processing'`
