import { decode, type Encoded, encode, sameValue } from '../core/codec.ts'
import { CertezaError } from '../core/errors.ts'
import { checkInteger, checkName, checkOptions } from '../core/options.ts'
import type { Database, Sql } from './database.ts'
import type { Connection } from './driver.ts'
import { badCursor, Conditions, type Page, type PageOptions, pageLimit, toPage } from './page.ts'

export interface Definition<Body = unknown> {
  kind: string
  name: string
  version: number
  body: Body
  by: string | null
  createdAt: Date
}

/** Immutable, numbered configuration. Put the number in a run's input to pin the run to it. */
export interface Definitions {
  /** Stores the next version. A body equal to the newest one's gives that version back. */
  publish<Body>(
    kind: string,
    name: string,
    body: Body,
    options?: { by?: string; transaction?: Connection },
  ): Promise<Definition<Body>>
  /** One version; the newest by default. */
  get<Body = unknown>(kind: string, name: string, version?: number): Promise<Definition<Body>>
  /** The newest version of each name, or with `name`, all of its versions, newest first. */
  list<Body = unknown>(
    filter: { kind: string; name?: string } & PageOptions,
  ): Promise<Page<Definition<Body>>>
}

type Row = Definition<Encoded>

const COLUMNS = 'kind, name, version, body, author AS by, created_at AS "createdAt"'
const ONE = `SELECT ${COLUMNS} FROM certeza.definitions
  WHERE tenant = $1 AND kind = $2 AND name = $3 AND version = coalesce($4, version)
  ORDER BY version DESC LIMIT 1`

const decoded = <Body>(row: Row): Definition<Body> => ({ ...row, body: decode(row.body) })

export function definitionsOf(database: Database, tenant: string): Definitions {
  const address = (kind: string, name: string): string[] => [
    tenant,
    checkName("A definition's kind", kind),
    checkName("A definition's name", name),
  ]
  return {
    async publish(kind, name, body, options = {}) {
      checkOptions('definitions.publish', options, ['by', 'transaction'])
      const where = address(kind, name)
      const by = options.by === undefined ? null : checkName('by', options.by)
      const encoded = encode(`Definition "${name}"`, body)
      const work = (sql: Sql): Promise<Row> => publish(sql, where, encoded, by)
      return decoded(await database.transaction(work, options.transaction))
    },

    async get(kind, name, version) {
      if (version !== undefined) checkInteger('version', version, 1)
      const [row] = await database.read<Row>(ONE, [...address(kind, name), version ?? null])
      if (row) return decoded(row)
      const which = version === undefined ? '' : `version ${version} of the `
      throw new CertezaError(
        'not_found',
        `There is no ${which}${kind} "${name}". Publish it first.`,
      )
    },

    async list<Body>(filter: { kind: string; name?: string } & PageOptions) {
      checkOptions('definitions.list', filter, ['kind', 'name', 'limit', 'cursor'])
      const { kind, name } = filter
      const cursor = filter.cursor ?? undefined
      const limit = pageLimit(filter)
      const where = new Conditions()
        .add('tenant = ?', tenant)
        .add('kind = ?', checkName('kind', kind))
      if (name === undefined) where.add('name > ?', cursor && checkName('cursor', cursor))
      else if (cursor !== undefined && !/^\d{1,9}$/.test(cursor)) throw badCursor(cursor)
      else where.add('name = ?', checkName('name', name)).add('version < ?', cursor)
      const rows = await database.read<Row>(
        `SELECT ${name === undefined ? 'DISTINCT ON (name)' : ''} ${COLUMNS}
         FROM certeza.definitions WHERE ${where} ORDER BY name, version DESC LIMIT ${limit + 1}`,
        where.values,
      )
      return toPage(rows.map(decoded<Body>), limit, (row) =>
        name === undefined ? row.name : String(row.version),
      )
    },
  }
}

async function publish(sql: Sql, where: string[], body: Encoded, by: string | null): Promise<Row> {
  // Whoever loses the race for a number reads again and takes the next.
  for (;;) {
    const [newest] = await sql.rows<Row>(ONE, [...where, null])
    if (newest && sameValue(newest.body, body)) return newest
    const [stored] = await sql.rows<Row>(
      `INSERT INTO certeza.definitions VALUES ($1, $2, $3, $4, $5, $6, certeza.now())
       ON CONFLICT DO NOTHING RETURNING ${COLUMNS}`,
      [...where, (newest?.version ?? 0) + 1, body, by],
    )
    if (stored) return stored
  }
}
