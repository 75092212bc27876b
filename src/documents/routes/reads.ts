import type { z } from 'zod'
import { EVERYONE, READERS } from '../../server/access/roles.ts'
import { type Rich, type Route, route } from '../../server/route.ts'
import { Name, PageQuery, pageOf } from '../../server/schemas/common.ts'
import { pageLimit, toPage } from '../../store/page.ts'
import { Document, DocumentVersion, ListedDocument, Status } from '../schemas/documents.ts'
import { NumberedQuery, versionQuery } from '../schemas/queries.ts'
import { readDocument, VERSION_COLUMNS, type VersionRow } from '../store/documents.ts'
import { afresh, listDocuments, showDocument } from './views.ts'

export const readRoutes: Route[] = [
  route({
    id: 'listDocuments',
    method: 'get',
    path: '/documents',
    summary: 'List documents, newest first',
    roles: READERS,
    query: PageQuery.extend({
      status: Status.optional(),
      pipeline: Name.optional(),
      dossier: Name.optional(),
    }),
    response: pageOf(ListedDocument),
    handle: ({ host, database, tenant, query }) =>
      afresh(
        host,
        tenant,
        () => listDocuments(database, tenant, query),
        ({ items }) => items,
      ),
  }),
  route({
    id: 'getDocument',
    method: 'get',
    path: '/documents/{id}',
    summary: 'Read a document, with its sections and their fields',
    roles: EVERYONE,
    query: versionQuery(1),
    response: Document,
    handle: ({ host, client, database, tenant, params, query }) =>
      afresh(
        host,
        tenant,
        () => showDocument({ client, database }, tenant, params.id, query.version),
        (document) => [document],
      ),
  }),
  route({
    id: 'listDocumentVersions',
    method: 'get',
    path: '/documents/{id}/versions',
    summary: "List a document's versions, newest first",
    roles: READERS,
    query: NumberedQuery,
    response: pageOf(DocumentVersion),
    async handle({ host, database, tenant, params, query }) {
      const limit = pageLimit(query)
      async function read(): Promise<Rich<z.output<typeof DocumentVersion>>[]> {
        const { id } = await readDocument(database, tenant, params.id)
        const rows = await database.rows<VersionRow>(
          `SELECT ${VERSION_COLUMNS} FROM certeza.document_versions
           WHERE document = $1 AND ($2::int IS NULL OR version < $2) ORDER BY version DESC LIMIT ${limit + 1}`,
          [id, query.cursor ?? null],
        )
        return rows.map(({ content, names, pages, pagesDone, error, ...shown }) => shown)
      }
      const rows = await afresh(host, tenant, read, (rows) => rows)
      return toPage(rows, limit, ({ version }) => String(version))
    },
  }),
]
