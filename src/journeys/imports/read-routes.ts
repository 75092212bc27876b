import { Readable } from 'node:stream'
import { stringify } from 'csv-stringify/sync'
import { z } from 'zod'
import { EVERYONE, READERS } from '../../server/access/roles.ts'
import { type Route, route } from '../../server/route.ts'
import { PageQuery, pageOf } from '../../server/schemas/common.ts'
import type { Database } from '../../store/database.ts'
import { badCursor, idCursor, pageLimit, toPage } from '../../store/page.ts'
import { type Cause, explain, HEADINGS, LANGUAGES } from './causes.ts'
import { Import, RowError } from './schemas.ts'
import { IMPORT, readImport } from './store.ts'

const Language = z.enum(LANGUAGES).optional().meta({ description: 'Of the messages. Default: en' })
const CSV_ROWS = 2000

function readCauses(
  database: Database,
  id: string,
  after: number,
  limit: number,
): Promise<Cause[]> {
  return database.read(
    `SELECT line, code, field, first_line AS "firstLine" FROM certeza.import_errors
     WHERE import = $1 AND line > $2 ORDER BY line LIMIT $3`,
    [id, after, limit],
  )
}

async function* errorsCsv(
  database: Database,
  { id, settings }: Import,
  language: 'en' | 'es',
): AsyncGenerator<Buffer> {
  // Excel in Spain splits at semicolons, and reads accents only after a BOM.
  const options = {
    delimiter: language === 'es' ? ';' : ',',
    record_delimiter: '\r\n',
    escape_formulas: true,
    quoted_match: /[,;\t]/,
  }
  yield Buffer.from(stringify([HEADINGS[language]], { ...options, bom: true }))
  for (let after: number | undefined = 0; after !== undefined; ) {
    const causes = await readCauses(database, id, after, CSV_ROWS)
    const errors = causes.map((cause) => explain(cause, settings.columns, language))
    const rows = errors.map(({ line, column, code, message }) => [line, column, code, message])
    yield Buffer.from(stringify(rows, options))
    after = causes[CSV_ROWS - 1]?.line
  }
}

export const importReadRoutes: Route[] = [
  route({
    id: 'listImports',
    method: 'get',
    path: '/imports',
    summary: 'List imports, newest first',
    roles: READERS,
    query: PageQuery,
    response: pageOf(Import),
    async handle({ database, tenant, query }) {
      const limit = pageLimit(query)
      const rows = await database.read<Import>(
        `SELECT ${IMPORT} FROM certeza.imports WHERE tenant = $1 AND ($2::uuid IS NULL OR id < $2)
         ORDER BY id DESC LIMIT $3`,
        [tenant, idCursor(query) ?? null, limit + 1],
      )
      return toPage(rows, limit, ({ id }) => id)
    },
  }),
  route({
    id: 'getImport',
    method: 'get',
    path: '/imports/{id}',
    summary: 'Read an import and its progress',
    roles: EVERYONE,
    response: Import,
    handle: ({ database, tenant, params }) => readImport(database, tenant, params.id),
  }),
  route({
    id: 'listImportErrors',
    method: 'get',
    path: '/imports/{id}/errors',
    summary: 'List the rows that were not loaded, by line',
    roles: EVERYONE,
    query: PageQuery.extend({ language: Language }),
    response: pageOf(RowError),
    async handle({ database, tenant, params, query }) {
      const { id, settings } = await readImport(database, tenant, params.id)
      const { cursor = '0', language } = query
      if (!/^\d{1,9}$/.test(cursor)) throw badCursor(cursor)
      const limit = pageLimit(query)
      const causes = await readCauses(database, id, Number(cursor), limit + 1)
      const errors = causes.map((cause) => explain(cause, settings.columns, language))
      return toPage(errors, limit, ({ line }) => String(line))
    },
  }),
  route({
    id: 'downloadImportErrors',
    method: 'get',
    path: '/imports/{id}/errors.csv',
    summary: 'Download the same list as CSV',
    roles: EVERYONE,
    query: z.object({ language: Language }),
    response: 'text/csv',
    async handle({ database, tenant, params, query: { language = 'en' } }) {
      const found = await readImport(database, tenant, params.id)
      const body = Readable.toWeb(Readable.from(errorsCsv(database, found, language)))
      const headers = {
        'content-type': 'text/csv; charset=utf-8',
        'content-disposition': `attachment; filename="errors-${found.id.slice(-8)}.csv"`,
      }
      return new Response(body as ReadableStream, { headers })
    },
  }),
]
