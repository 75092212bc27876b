/** Anything that runs SQL: a `pg` client, or what `engine.transaction` hands out. */
export interface Connection {
  /** Without `values`, the text may hold several statements, and the last one's rows come back. */
  query<Row = Record<string, unknown>>(text: string, values?: unknown[]): Promise<{ rows: Row[] }>
}

/** A connection held by one user, so that it can carry a transaction. */
export interface Session extends Connection {
  /** `broken` says that it may still be inside a transaction, which must not reach the next user. */
  release(broken: boolean): void
}

/**
 * What differs between PostgreSQL and the embedded database. Both give `json` parsed, `timestamptz`
 * as a Date, `bigint` as a number and `bytea` as bytes; a database error carries its SQLSTATE in
 * `code`, and a lost connection is a CertezaError with the code `database_unavailable`.
 */
export interface Driver extends Connection {
  /** A `lengthy` one is for SQL that may take any time: an application's, or a migration. */
  session(lengthy?: boolean): Promise<Session>
  /** Absent when no other process can share the database. Listens until `close`. */
  listen?(channel: string, onPayload: (payload: string) => void): void
  close(): Promise<void>
}
