import type { Writable } from 'node:stream'
import { pipeline } from 'node:stream/promises'
import { createGzip } from 'node:zlib'
import { CertezaError } from '../../core/errors.ts'
import type { BlobStore } from '../blobs/blobs.ts'
import type { Database } from '../database.ts'
import type { Connection } from '../driver.ts'
import { blobFrames } from './blobs.ts'
import {
  batchesOf,
  quoted,
  sequencesOf,
  type Table,
  TRANSFER_SETTINGS,
  tablesOf,
  versionsOf,
} from './catalogue.ts'
import { encodeFrame, FORMAT, FORMAT_VERSION, type Totals } from './format.ts'

export interface Source {
  database: Database
  blobs: BlobStore | undefined
  /** Whose blobs are looked for even if no row names them. */
  defaultTenant: string
  release: string
}

export interface Exported extends Totals {
  /** Workers that were alive at the snapshot, and so may have gone on past it. */
  liveWorkers: number
}

// A larger row is read by itself, so that a batch is small whatever its rows hold.
const LARGEST_BATCHED_BYTES = 16_384

/** Writes one snapshot of the schema, and then the blobs. It changes nothing, and migrates nothing. */
export function exportTo(
  output: Writable,
  source: Source,
  signal?: AbortSignal,
): Promise<Exported> {
  const { database, release } = source
  const { schema } = database
  return database.applicationTransaction(async (connection) => {
    await connection.query(
      `SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY; ${TRANSFER_SETTINGS}`,
    )
    const modules = await versionsOf(connection, schema)
    if (!modules.engine) throw nothingToExport(schema)
    const tables = await tablesOf(connection, schema)
    // A migration that rewrote a table meanwhile would make it look empty to this snapshot.
    await connection.query(`LOCK ${tables.map(({ path }) => path)} IN ACCESS SHARE MODE`)
    const [now] = await database
      .within(connection)
      .rows<{ at: Date; workers: number }>(
        `SELECT certeza.now() AS at, count(*) AS workers FROM certeza.workers WHERE expires_at > certeza.now()`,
      )
    const { at, workers } = now as NonNullable<typeof now>
    const totals: Totals = { rows: 0, blobs: 0 }

    async function* frames(): AsyncIterable<Buffer> {
      const exportedAt = at.toISOString()
      yield encodeFrame({ format: FORMAT, version: FORMAT_VERSION, release, exportedAt, modules })
      for (const table of tables) yield* rowFrames(connection, table, totals)
      yield* sequenceFrames(connection, schema)
      if (source.blobs) {
        for await (const tenant of tenantsOf(connection, tables, source.defaultTenant)) {
          yield* blobFrames(source.blobs, tenant, totals)
        }
      }
      yield encodeFrame({ kind: 'end', ...totals })
    }

    await pipeline(frames(), createGzip({ level: 3 }), output, { signal })
    return { ...totals, liveWorkers: workers }
  })
}

async function* rowFrames(
  connection: Connection,
  { name, path, columns: all }: Table,
  totals: Totals,
): AsyncIterable<Buffer> {
  const columns = all.map((column) => column.name)
  const cells = columns.map((column) => `${quoted(column)}::text`)
  const lines = `SELECT ctid::text AS place, to_json(ARRAY[${cells}])::text AS line FROM ONLY ${path}`
  const frame = (rows: { line: string | null }[]): Buffer =>
    encodeFrame(
      { kind: 'rows', table: name, columns },
      Buffer.from(`[${rows.map(({ line }) => line)}]`),
    )
  const batches = batchesOf<{ place: string; line: string | null }>(
    connection,
    `SELECT place, CASE WHEN octet_length(line) <= ${LARGEST_BATCHED_BYTES} THEN line END AS line
     FROM (${lines} OFFSET 0) lines`,
  )
  for await (const rows of batches) {
    totals.rows += rows.length
    yield frame(rows.filter(({ line }) => line !== null))
    for (const { place } of rows.filter(({ line }) => line === null)) {
      const large = await connection.query<{ line: string }>(`${lines} WHERE ctid = $1`, [place])
      yield frame(large.rows)
    }
  }
}

async function* sequenceFrames(connection: Connection, schema: string): AsyncIterable<Buffer> {
  for (const name of await sequencesOf(connection, schema)) {
    const { rows } = await connection.query<{ value: string; called: boolean }>(
      `SELECT last_value::text AS value, is_called AS called FROM ${quoted(schema)}.${quoted(name)}`,
    )
    for (const state of rows) yield encodeFrame({ kind: 'sequence', name, ...state })
  }
}

/** A blob store keeps only a hash of each tenant's name, so the names come from the rows. */
async function* tenantsOf(
  connection: Connection,
  tables: Table[],
  defaultTenant: string,
): AsyncIterable<string> {
  const selects = tables
    .filter(({ columns }) => columns.some(({ name }) => name === 'tenant'))
    .map(({ path }) => `SELECT DISTINCT tenant::text COLLATE "C" AS tenant FROM ${path}`)
  yield defaultTenant
  for await (const rows of batchesOf<{ tenant: string | null }>(
    connection,
    selects.join(' UNION '),
  )) {
    for (const { tenant } of rows) if (tenant?.trim() && tenant !== defaultTenant) yield tenant
  }
}

function nothingToExport(schema: string): CertezaError {
  return new CertezaError(
    'not_found',
    `Schema "${schema}" holds no data of Certeza, so there is nothing to export. ` +
      'Check the database and the schema.',
  )
}
