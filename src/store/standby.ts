const HAS_STANDBY = `current_setting('synchronous_standby_names') <> ''`
const WROTE_NOTHING = 'pg_current_xact_id_if_assigned() IS NULL'
const lockOneRow = (where: string): string =>
  `FROM certeza.migrations WHERE ${where} LIMIT 1 FOR KEY SHARE`

/**
 * SQL for the end of a write that may find its work done already. That work can be visible and still
 * lack its synchronous copy, if its wait was cut short or the primary restarted, and a transaction
 * that writes nothing waits for no standby. A row lock is a write, and waits for all before it too.
 */
export const AWAIT_STANDBY = `SELECT ${lockOneRow(`${HAS_STANDBY} AND ${WROTE_NOTHING}`)}`

/** The same, in a routine. */
export const PERFORM_AWAIT_STANDBY = `IF ${WROTE_NOTHING} AND ${HAS_STANDBY} THEN
  PERFORM ${lockOneRow('true')}; END IF`

/** For a routine that only reads, which a standby would answer from the past. A write fails there alike. */
export const REFUSE_STANDBY = `IF pg_is_in_recovery() THEN
  RAISE read_only_sql_transaction USING MESSAGE = 'it is a standby'; END IF`
