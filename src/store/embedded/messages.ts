import type { ErrorCode } from '../../core/errors.ts'

/** What the thread is started with. Without a folder, the database lives in memory. */
export interface Launch {
  folder?: string
  /** PostgreSQL as an earlier thread compiled it. */
  compiled?: object
}

export type Parameter = string | Uint8Array | null

/** `alone` marks a statement outside any session, which must not leave a transaction open. */
export type Request =
  | { kind: 'query'; text: string; values: Parameter[]; alone: boolean }
  | { kind: 'rollback' }
  | { kind: 'close' }

/** A result in PostgreSQL's text form, which crosses between threads faster than objects do. */
export interface Table {
  columns: [name: string, type: number][]
  rows: (string | null)[][]
}

/** The fields of PostgreSQL's error, since an Error loses them between threads. */
export interface Fault {
  message: string
  code?: string
  severity?: string
}

/** `started`, then one for each request, in order. `stopped` is the thread's last word. */
export type Reply =
  | { started: { compiled: object } }
  | { table: Table }
  | { fault: Fault }
  | { stopped: { code: ErrorCode | undefined; message: string } }

export const NO_ROWS: Table = { columns: [], rows: [] }
